"""What the Snakefile and its scripts need: settings, caching keys and logging."""

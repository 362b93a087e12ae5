"""The analyses of a ratings study, a module each."""

"""Every theory's predictions, at the study's own stability."""

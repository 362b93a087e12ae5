"""The analyses of a learning study, a module each."""

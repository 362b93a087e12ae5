"""Asks whether people who see both kinds of evidence use both, or the explanations alone."""

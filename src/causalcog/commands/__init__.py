"""This package holds what each subcommand of `causalcog` does."""

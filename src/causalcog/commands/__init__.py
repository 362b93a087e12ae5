"""What each subcommand of `causalcog` does."""

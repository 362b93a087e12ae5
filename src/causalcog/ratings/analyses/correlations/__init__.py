"""Each theory's correlation with the mean ratings, at fixed parameters. It names no winner."""

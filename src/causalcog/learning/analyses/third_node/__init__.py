"""Shows the edges to a third node Z after "Y, but not because of X", with conditions pooled."""

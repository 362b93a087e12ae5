"""What an analysis is, the list of them, and those that both kinds of study share."""

"""This analysis sets the effects that people show against those of each fitted theory."""

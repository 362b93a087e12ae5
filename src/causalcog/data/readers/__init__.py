"""Each format of data file, read into cells of text."""

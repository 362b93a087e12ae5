"""This package reads each format of data file into cells of text."""

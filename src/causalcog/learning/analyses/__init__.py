"""Holds the analyses of a learning study. Each is a folder of its tables, words and figures."""

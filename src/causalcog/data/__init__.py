"""This package turns users' files into checked cells: it reads, assembles and excludes."""

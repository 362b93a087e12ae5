"""From users' files to checked cells: reading, assembling and excluding."""

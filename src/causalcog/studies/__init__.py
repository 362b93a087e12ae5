"""Study files, and obtaining, reading and screening the data that they name."""

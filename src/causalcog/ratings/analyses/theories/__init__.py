"""Which theory predicts people whom it has not seen, and whether any accounts for the data."""

"""How results are put into words and drawn. No fit depends on anything here."""

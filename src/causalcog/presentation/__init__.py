"""This package puts results into words and draws them. No fit depends on anything here."""

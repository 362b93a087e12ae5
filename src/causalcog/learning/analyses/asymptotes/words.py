"""Gives the title and the table's caption for the limits of accuracy."""

TITLE = "Limits of accuracy"
TABLES = {"asymptotes": "The accuracy that endless trials without interventions would allow"}
IN_PERCENT = list(TABLES)

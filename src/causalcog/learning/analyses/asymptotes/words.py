"""Words the section "Limits of accuracy" from its tables."""

TITLE = "Limits of accuracy"
TABLES = {"asymptotes": "The accuracy that endless trials without interventions would allow"}

"""The one model behind every effect and question, and the sentences that report it."""

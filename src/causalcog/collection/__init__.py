"""Several studies in one report: a question asked of them all, and the scoreboard."""

"""Finds which simple learner describes each person's judgments, and their choice of tests."""

"""Finds the accuracy that endless trials without interventions would allow."""

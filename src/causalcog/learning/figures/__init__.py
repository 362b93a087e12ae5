"""Holds the parts that a learning study's figures share."""

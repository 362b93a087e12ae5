"""This package defines the study file and its keys. Nothing here imports the science."""

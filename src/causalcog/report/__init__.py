"""This package lays out reports. What they say comes from the analyses."""

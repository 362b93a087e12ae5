"""The layout of reports. What they say comes from the analyses."""

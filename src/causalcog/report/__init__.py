"""The audit of published numbers, and the HTML pages."""

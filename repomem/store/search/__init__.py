"""Ranked full-text search, over any documents that a table can give."""

"""Comparing a run with the same files at a git revision."""

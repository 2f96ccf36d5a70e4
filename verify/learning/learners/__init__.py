"""Learners as state machines, the laws of their outputs, and literal runs."""

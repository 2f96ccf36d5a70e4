"""Finite sequences of any length."""

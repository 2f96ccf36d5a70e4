"""Rationals and enclosures. Only this package sets ball precision or compares balls."""

"""Deciding "is Ldim(V) >= d?" by search, from the table alone."""

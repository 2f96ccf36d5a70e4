"""Proofs by derivatives, limits and enclosures."""

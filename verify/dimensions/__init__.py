"""Dimensions of a finite class, with the evidence for them."""

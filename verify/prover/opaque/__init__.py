"""Quantities that the prover knows only through facts: words about laws, and terms such as Pr."""

"""Terms in normal form, and the exact operations on them."""

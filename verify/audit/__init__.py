"""Claims, what they use, and the one place where a verdict is decided."""

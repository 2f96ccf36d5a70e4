"""The hypothesis class, its named families and its readers."""

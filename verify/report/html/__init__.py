"""The report: one self-contained page on the claims of a run."""

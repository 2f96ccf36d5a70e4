"""Keeping the evidence on claims between runs. Verdicts are never kept, but drawn afresh."""

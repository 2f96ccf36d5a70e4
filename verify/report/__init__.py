"""Results into terminal text and JSON. Nothing here computes."""

"""Finding exact points, and confirming them on the statement as it was written."""

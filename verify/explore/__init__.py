"""Finding small examples: censuses, searches and sweeps, as runs that can be resumed."""

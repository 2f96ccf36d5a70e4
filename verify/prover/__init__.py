"""One statement in, one outcome with its evidence out. It knows no files or claims."""

"""Finding the line of a key in valid TOML, since the parser keeps no positions."""

import re
from collections.abc import Sequence

_HEADER = re.compile(r"\s*\[\[?([\w\s.\"'-]+)\]\]?\s*(?:#.*)?")
_ASSIGNMENT = re.compile(r"([^=#\[{,]+)=")


def line_of(text: str, path: Sequence[str]) -> int:
    """The line that sets the key at `path`, else that of its nearest table, else 0."""
    table: list[str] = []
    best_line = best_depth = 0
    for number, line in enumerate(text.split("\n"), 1):
        if header := _HEADER.fullmatch(line):
            keys = table = _parts(header[1])
        elif assignment := _ASSIGNMENT.match(line):
            keys = table + _parts(assignment[1])
        else:
            continue
        depth = min(len(keys), len(path))
        if depth > best_depth and keys[:depth] == list(path[:depth]):
            best_line, best_depth = number, depth
    return best_line


def _parts(dotted: str) -> list[str]:
    return [part.strip().strip("\"'") for part in dotted.split(".")]

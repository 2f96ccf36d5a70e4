"""Reading TOML as people write it, and finding the line of a key, which the parser forgets."""

import re
import tomllib
from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from typing import Any

from verify.errors import InputError, Place

_POSITION = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")
_STRING_OR_HARD_SPACE = re.compile(r"""("[^"\n]*"|'[^'\n]*')|\xa0""")
_BARE_FRACTION = re.compile(r"[=,\[\s]\d+\s*/\s*\d")
_HEADER = re.compile(r"\s*\[\[?([\w\s.\"'-]+)\]\]?\s*(?:#.*)?")
_ASSIGNMENT = re.compile(r"([^=#\[{,]+)=")


def parse_toml(text: str, file: str) -> dict[str, Any]:
    # Text pasted from a web page or a PDF has no-break spaces, which TOML refuses.
    text = _STRING_OR_HARD_SPACE.sub(lambda match: match[1] or " ", text)
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        raise _syntax_error(str(error), text, file) from None
    except (ValueError, InvalidOperation):
        raise InputError("a number is too long to read", Place(file)) from None
    except RecursionError:
        raise InputError("brackets are nested too deeply", Place(file)) from None


def _syntax_error(message: str, text: str, file: str) -> InputError:
    lines = text.rstrip("\n").split("\n")
    position = _POSITION.search(message)
    line, column = map(int, position.groups()) if position and position[1] else (len(lines), 0)
    cause = _POSITION.sub("", message)
    code = lines[min(line, len(lines)) - 1].partition("#")[0]
    hint = ""
    if re.search("[“”‘’]", code):
        hint = '; use straight quotes (")'
    elif _BARE_FRACTION.search(code):
        hint = '; a fraction needs quotes, as in "1/2"'
    elif re.search(r"=\s*(?:[A-Za-z]|0\d)", code):
        hint = "; names and bit strings need quotes"
    return InputError(
        f"not valid TOML: {cause[:1].lower()}{cause[1:]}{hint}", Place(file, line, column)
    )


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

"""Burmeister's `.cxt` format for formal contexts: objects are rows, attributes columns."""

from verify.classes.cells import Style, bad_cell
from verify.classes.delimited import at_line
from verify.classes.tables import Table, refuse_too_large
from verify.display import counted
from verify.errors import InputError

_STYLE = Style("X/.", {"x": "1", ".": "0"})
_BITS = str.maketrans("Xx.", "110")


def read_context(text: str) -> Table:
    head = [line.strip() for line in text.lstrip().split("\n", 8)[:8]]
    if head[0] != "B":
        raise InputError("a Burmeister context begins with the line 'B'", at_line(1))
    # The context's name may be missing, or be a number itself.
    start = next((at for at in (2, 1, 3) if _are_counts(head[at : at + 2])), 0)
    if not start:
        raise InputError("expected the numbers of objects and attributes, one a line", at_line(3))
    height, width = map(int, head[start : start + 2])
    refuse_too_large(height, width)
    skipped = text[: text.index("B")].count("\n") + start + 2
    numbered = [(number, line.strip()) for number, line in enumerate(text.rstrip().split("\n"), 1)]
    lines = [entry for entry in numbered[skipped:] if entry[1]]
    expected = height + width + (height if width else 0)
    if len(lines) < expected and len(numbered) - skipped == expected + 1:
        lines = numbered[skipped + 1 :]  # Some names are blank.
    if len(lines) != expected:
        raise InputError(
            f"{counted(height, 'object')} and {counted(width, 'attribute')} need {expected:,} "
            f"lines of names and crosses, but there are {len(lines):,}",
            at_line(skipped - 1),
        )
    names = [line for _, line in lines[: height + width]]
    objects, attributes = names[:height], names[height:]
    rows = []
    for row, (number, line) in enumerate(lines[height + width :]):
        if len(line) != width:
            cause = f"this row has {counted(len(line), 'cell')}, but there must be {width:,}"
            raise InputError(cause, at_line(number))
        if rest := line.lstrip("Xx."):
            at = width - len(rest)
            cause = bad_cell(row + 1, at + 1, rest[0], _STYLE, (objects[row], attributes[at]))
            raise InputError(cause, at_line(number))
        rows.append(line.translate(_BITS))
    return Table(rows or [""] * height, width, objects, attributes, ("the Burmeister format",))


def _are_counts(lines: list[str]) -> bool:
    return len(lines) == 2 and all(line.isdecimal() and len(line) < 19 for line in lines)

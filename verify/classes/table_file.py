"""Reading a class from a CSV table of 0s and 1s."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from verify.classes.hypothesis_class import HypothesisClass
from verify.classes.tables import Table, find_columns
from verify.display import counted
from verify.errors import InputError, Place
from verify.files import read_text

MAX_BYTES = 32 * 2**20

_BITS = frozenset("01")
# Spreadsheets and numpy write a bit as 1.0 or 1.000e+00.
_DECIMAL_BIT = re.compile(r"[01](?:[.,]0+)?(?:[eE][+-]?0+)?")
_SEPARATORS = ",;\t"
# A cell like this is a damaged value. Taking it for a name would silently lose a row or column.
_NOT_NAMES = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "true", "false"})
_INDEX_TITLES = frozenset({"", "id", "index", "name", "hypothesis"})


class _Row(NamedTuple):
    line: int
    cells: list[str]


def read_table(
    path: Path, *, transpose: bool = False, drop_columns: Sequence[int | str] = ()
) -> HypothesisClass:
    try:
        table, reading = _understand(_split(read_text(path, MAX_BYTES), path), drop_columns, path)
        loaded = table.as_class(path.name, transpose=transpose)
    except InputError as error:
        raise InputError(error.cause, error.place or Place(str(path))) from None
    reading.insert(0, f"a hypothesis in each {'column' if transpose else 'row'}")
    repeats = (table.width if transpose else len(table.rows)) - len(loaded.hypotheses)
    if repeats:
        reading.append(f"{counted(repeats, 'repeat')} merged")
    return replace(loaded, reading=", ".join(reading))


def _tidy(cell: str) -> str:
    return cell[0] if _DECIMAL_BIT.fullmatch(cell) else cell


def _separator(text: str) -> str:
    # The last line holds data, while a header may hold any punctuation.
    last_line = re.sub(r'"[^"]*"', "", text.rstrip().rpartition("\n")[2])
    mark = max(_SEPARATORS, key=lambda mark: (last_line.count(mark), text.count(mark)))
    last_words = [_tidy(word) for word in last_line.split()[-2:]]
    spaced_bits = len(last_words) == 2 and _BITS.issuperset(last_words)
    return " " if spaced_bits and mark not in last_line else mark


def _split(text: str, path: Path) -> list[_Row]:
    """The rows that are not blank, all of one length."""
    separator = _separator(text)
    lines = (line.strip(" \n") + "\n" for line in io.StringIO(text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows: list[_Row] = []
    line = 1
    try:
        for raw in reader:
            cells = [cell if cell in _BITS else _tidy(cell.strip()) for cell in raw]
            if any(cells):
                rows.append(_Row(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"this is not a CSV table: {error}", Place(str(path), line)) from None
    if not rows:
        raise InputError("the table is empty")
    if all(len(row.cells) == 1 and _BITS.issuperset(row.cells[0]) for row in rows):
        rows = [_Row(row.line, list(row.cells[0])) for row in rows]
    rows = _without_titles(rows)
    first = rows[0]
    for row in rows:
        if len(row.cells) != len(first.cells):
            raise InputError(
                f"the table is ragged: this row has {counted(len(row.cells), 'cell')}, "
                f"but line {first.line} has {len(first.cells):,}",
                Place(str(path), row.line),
            )
    return rows


def _without_titles(rows: list[_Row]) -> list[_Row]:
    """Skip leading lines of one text cell, above a table of several columns."""
    for at, row in enumerate(rows):
        if any(row.cells[1:]):
            return rows[at:]
        if not _is_name(row.cells[0]):
            break
    return rows


def _is_name(cell: str) -> bool:
    return cell.casefold() not in _NOT_NAMES and bool(cell.strip("+-.,0123456789"))


def _counts_up(cells: Sequence[str]) -> bool:
    return any(
        all(cell == str(number) for number, cell in enumerate(cells, start)) for start in (0, 1)
    )


def _has_header(rows: list[_Row], dropped: set[int]) -> bool:
    titles = [cell for at, cell in enumerate(rows[0].cells) if at not in dropped]
    if not titles:
        return False
    # The first cell says little: it may be a row's name.
    telling = titles[1:] or titles
    if any(map(_is_name, telling)) and _BITS.isdisjoint(telling):
        return True
    # Otherwise only numbered columns make a header, and only where they cannot be a row of data.
    if _counts_up(titles):
        return len(titles) > 2
    return _counts_up(telling) and (
        titles[0].casefold() in _INDEX_TITLES
        or (_is_name(titles[0]) and not _BITS.issuperset(telling))
    )


def _has_row_names(title: str | None, column: list[str]) -> bool:
    if title == "":
        return any(column)
    if title is not None and title.casefold() in _INDEX_TITLES and not _BITS.issuperset(column):
        return True
    return any(map(_is_name, column)) and _BITS.isdisjoint(column)


def _understand(
    rows: list[_Row], drop_columns: Sequence[int | str], path: Path
) -> tuple[Table, list[str]]:
    """The table, and phrases that say how it was read."""
    first = rows[0].cells
    dropped = find_columns(drop_columns, () if _BITS.issuperset(first) else first, len(first))
    by_name = any(not str(column).strip().isdigit() for column in drop_columns)
    header = first if by_name or _has_header(rows, dropped) else None
    body = [row for row in rows if row.cells != header]
    if not body:
        raise InputError(
            "the table has no rows of 0s and 1s under its header", Place(str(path), rows[0].line)
        )
    # Spreadsheets leave empty columns at the right.
    used = len(first)
    while not any(row.cells[used - 1] for row in rows):
        used -= 1
    kept = [at for at in range(used) if at not in dropped]
    reading = [f"a header on line {rows[0].line}" if header else "no header"]
    if body[0].line > 1 and not header:
        reading.append(f"data from line {body[0].line}")
    row_names = [row.cells[kept[0]] for row in body] if len(kept) > 1 else []
    if row_names and _has_row_names(header[kept[0]] if header else None, row_names):
        reading.append(f"row names in column {kept.pop(0) + 1}")
    else:
        row_names = []
    if dropped:
        reading.append(f"{counted(len(dropped), 'column')} dropped")
    if not kept:
        raise InputError("no column of 0s and 1s is left")
    bits = [_bit_string(row, kept, header, path) for row in body]
    return Table(bits, len(kept), row_names, [header[at] for at in kept] if header else ()), reading


def _bit_string(row: _Row, kept: list[int], header: list[str] | None, path: Path) -> str:
    cells = [row.cells[at] for at in kept]
    if _BITS.issuperset(cells):
        return "".join(cells)
    at = next(at for at in kept if row.cells[at] not in _BITS)
    column = f"column {at + 1}" + (f" ({header[at][:40]})" if header and header[at] else "")
    found = f"holds '{row.cells[at][:40]}'" if row.cells[at] else "is empty"
    raise InputError(
        f"{column} {found}, but a cell must be 0 or 1; "
        f"if the column is not data, use --drop-column {at + 1}",
        Place(str(path), row.line),
    )

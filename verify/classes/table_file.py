"""Reading a class from a table of text."""

from collections import Counter
from collections.abc import Sequence
from operator import itemgetter

from verify.classes.cells import BINARY, Bits, Style, bad_cell, is_word, likeliest_style
from verify.classes.delimited import COMMENT_MARKS, Row, Sheet, at_line, split_rows
from verify.classes.headings import has_row_names, is_header, is_title, lacks_corner
from verify.classes.tables import Columns, Table, find_columns
from verify.display import counted
from verify.errors import InputError

GRAPH_HINT = "use --graph open or --graph closed"
_SAMPLE_CELLS = 100_000
_MAX_TITLES = 50


def read_table(text: str, drop_columns: Columns) -> Table:
    sheet = _with_bit_strings_split(split_rows(text))
    try:
        return _understand(sheet, drop_columns)
    except InputError as error:
        if not _resembles_edges(sheet.rows[-20:]):
            raise
        raise InputError(f"{error.cause}; for an edge list, {GRAPH_HINT}", error.place) from None


def _resembles_edges(rows: Sequence[Row]) -> bool:
    ends = [cell for row in rows[len(rows) > 3 :] for cell in row.cells[:2]]
    others = sum(not BINARY.holds(cell) for cell in ends)
    last = rows[-1]
    if last.used == 2:
        return others > 0 and (others > 1 or all(map(str.isdigit, ends)))
    return (last.used == 3 or last.cells[0] == "e") and 2 * others > len(ends)


def _with_bit_strings_split(sheet: Sheet) -> Sheet:
    """A file of bit strings, one a line, needs no separator."""
    rows = sheet.rows
    if rows[-1].used > 1:
        return sheet
    start = next((at for at, row in enumerate(rows) if not any(map(is_word, row.cells))), 0)
    body = rows[start:]
    if any(row.used > 1 or not row.cells[0].isdigit() for row in body) or all(
        len(row.cells[0]) == 1 for row in body
    ):
        return sheet
    split = [Row(row.line, tuple(row.cells[0])) for row in body]
    return Sheet(split, "", {"0", "1"}, [])


def _style(sheet: Sheet, dropped: set[int]) -> Style:
    """Judged away from the first row and column, which may hold names."""
    rows = sheet.rows[1:] or sheet.rows
    rows = rows[-1 - _SAMPLE_CELLS // len(rows[-1].cells) :]
    used = max(row.used for row in rows)
    kept = [at for at in range(used) if at not in dropped]
    inner = kept[1:] or kept
    sample = (row.cells[at] for row in rows for at in inner if at < len(row.cells))
    style = likeliest_style(sample, sheet.distinct_cells)
    # Data frames mix columns of truth values with columns of numbers.
    mixed = style.name == "true/false" and {"0", "1"} & sheet.distinct_cells
    return BINARY if mixed else style


def _without_titles(sheet: Sheet, style: Style) -> list[Row]:
    rows = sheet.rows
    widths = Counter(row.used for row in rows[-200:] if row.used > 1 or not is_word(row.cells[0]))
    width = max(widths, key=lambda used: (style.blank_is_zero or widths[used], used), default=1)
    for at in range(min(_MAX_TITLES, len(rows) - 1)):
        if lacks_corner(rows[at], rows[at + 1 : at + 200], style):
            return [Row(rows[at].line, ("", *rows[at].cells)), *rows[at + 1 :]]
        if not is_title(rows[at], rows[at + 1], width, style, spaced=sheet.separator == " "):
            return rows[at:]
    return rows[min(_MAX_TITLES, len(rows) - 1) :]


def _squared(rows: list[Row], style: Style, separator: str) -> list[Row]:
    """All rows at one length, with no empty column at the right."""
    first = rows[0]
    width = first.used
    if style.blank_is_zero or len(first.cells) > width:
        width = max(row.used for row in rows if len(row.cells) <= len(first.cells))
    # Editors trim the tabs at the end of a line.
    trimmed = style.blank_is_zero and separator == "\t"
    squared = []
    for row in rows:
        if len(row.cells) != width:
            if row.used > width or (len(row.cells) < width and not trimmed):
                raise InputError(
                    f"the table is ragged: this row has {counted(len(row.cells), 'cell')}, "
                    f"but line {first.line} has {len(first.cells):,}",
                    at_line(row.line),
                )
            row = Row(row.line, row.cells[:width] + ("",) * (width - len(row.cells)))
        squared.append(row)
    return squared


def _understand(sheet: Sheet, drop_columns: Columns) -> Table:
    rows = _without_titles(sheet, _style(sheet, set()))
    first = rows[0].cells
    named = () if all(map(BINARY.holds, first)) else first
    dropped = find_columns(drop_columns, named, len(first))
    style = _style(sheet._replace(rows=rows), dropped)
    rows = _squared(rows, style, sheet.separator)
    first = rows[0].cells
    kept = [at for at in range(len(first)) if at not in dropped]
    margin = 0
    while margin < len(kept) and not any(row.cells[kept[margin]] for row in rows):
        margin += 1
    del kept[:margin]
    by_name = any(not str(column).strip().isdigit() for column in drop_columns)
    below = [rows[1].cells[at] for at in kept] if len(rows) > 1 else []
    titled = by_name or (sheet.separator and is_header([first[at] for at in kept], below, style))
    header = first if titled else ()
    body = rows[1:] if header else rows
    if header and not all(style.holds(header[at]) for at in kept):
        body = [row for row in body if row.cells != header]
    if not body:
        raise InputError("the table has no rows of data under its header", at_line(rows[0].line))
    reading = [f"a header on line {rows[0].line}" if header else "no header"]
    if body[0].line > 1 and not header:
        reading.append(f"data from line {body[0].line}")
    row_names = [row.cells[kept[0]] for row in body] if len(kept) > 1 else []
    if row_names and has_row_names(header[kept[0]] if header else None, row_names, style):
        reading.append(f"row names in column {kept.pop(0) + 1}")
    else:
        row_names = []
    if not kept:
        raise InputError("no column of data is left")
    bits = _bit_strings(body, kept, style, header, row_names)
    _refuse_half_comments(body, row_names)
    if style.blank_is_zero:
        if not header:
            _refuse_blank_edges(sheet, body, dropped, margin, named_rows=bool(row_names))
        if not row_names:
            _refuse_blank_rows(sheet, rows[0].line if header else 0)
    if style != BINARY:
        reading.append(f"cells {style.name}")
    if dropped:
        reading.append(f"{counted(len(dropped), 'column')} dropped")
    column_names = [header[at] for at in kept] if header else []
    return Table(bits, len(kept), row_names, column_names, tuple(reading))


def _bit_strings(
    body: list[Row], kept: list[int], style: Style, header: Sequence[str], row_names: list[str]
) -> list[str]:
    bit = Bits(style).__getitem__
    unbroken = kept[-1] - kept[0] + 1 == len(kept)
    pick = itemgetter(slice(kept[0], kept[-1] + 1)) if unbroken else itemgetter(*kept)
    strings: list[str] = []
    for row in body:
        try:
            strings.append("".join(map(bit, pick(row.cells))))
        except KeyError:
            at = next(at for at in kept if not style.holds(row.cells[at]))
            names = row_names[len(strings)] if row_names else "", header[at] if header else ""
            advice = f"if the column is not data, use --drop-column {at + 1}"
            if not header and not strings and len(set(row.cells)) == len(row.cells) > 2:
                advice = "if this row is a header, give the columns names that are not numbers"
            cause = bad_cell(row.line, at + 1, row.cells[at], style, names)
            raise InputError(f"{cause}; {advice}", at_line(row.line)) from None
    return strings


def _refuse_half_comments(body: list[Row], row_names: list[str]) -> None:
    marked = [at for at, name in enumerate(row_names) if name.startswith(COMMENT_MARKS)]
    if 0 < len(marked) < len(row_names):
        raise InputError(
            f"'{row_names[marked[0]][:40]}' is ambiguous: it may name a row or begin a comment; "
            "put a space after the mark of a comment, or rename the row",
            at_line(body[marked[0]].line),
        )


def _refuse_blank_rows(sheet: Sheet, header_line: int) -> None:
    if line := next((line for line in sheet.hollow_lines if line > header_line), 0):
        raise InputError(
            "this row of blanks is ambiguous: it may be the empty hypothesis or only a gap; "
            "delete it, or give the rows names",
            at_line(line),
        )


def _refuse_blank_edges(
    sheet: Sheet, body: list[Row], dropped: set[int], margin: int, *, named_rows: bool
) -> None:
    """With no header, nothing shows where a table of marks and blanks ends."""
    width = len(body[0].cells)
    above = [row for row in sheet.rows if row.line < body[0].line]
    if named_rows and above and above[-1].used == 1 and len(above[-1].cells) >= width:
        raise InputError(
            "this line is ambiguous: it may be a title or the empty hypothesis; add a header",
            at_line(above[-1].line),
        )
    spare = len(sheet.rows[-1].cells) > width and width not in dropped
    if spare or (margin and not named_rows):
        raise InputError(
            f"the blank column {width + 1 if spare else 1} is ambiguous: it may be a point or "
            "only a spare separator; add a header, or drop the column",
            at_line(body[0].line),
        )

"""Where a blank means 0, an empty row or column may be data or only layout."""

from itertools import pairwise

from verify.classes.delimited import Row, Sheet, ambiguous


def refuse_unclear_blanks(
    sheet: Sheet, body: list[Row], header_line: int, dropped: set[int], margin: int, *, named: bool
) -> None:
    """`margin` counts the blank columns at the left; `named` says that the rows have names."""
    if not header_line:
        _refuse_blank_edges(sheet, body, dropped, margin, named=named)
    if not named:
        _refuse_blank_rows(sheet, body, header_line)


def _refuse_blank_rows(sheet: Sheet, body: list[Row], header_line: int) -> None:
    lines = [line for line in sheet.hollow_lines if line > header_line]
    # With one column, or with the tabs at the ends trimmed, a row of blanks is an empty line.
    shortest = min(len(row.cells) for row in sheet.rows if row.line >= body[0].line)
    if shortest == 1 or shortest < len(body[0].cells):
        filled = [header_line] * bool(header_line) + [row.line for row in body]
        lines += [above + 1 for above, below in pairwise(filled) if below > above + 1]
    if lines:
        remedy = "delete it, or give the rows names"
        raise ambiguous("this row of blanks", "the empty hypothesis or a gap", remedy, min(lines))


def _refuse_blank_edges(
    sheet: Sheet, body: list[Row], dropped: set[int], margin: int, *, named: bool
) -> None:
    """With no header, nothing shows where the table ends."""
    width = len(body[0].cells)
    above = [row for row in sheet.rows if row.line < body[0].line]
    if named and above and above[-1].used == 1:
        title = above[-1]
        if len(title.cells) >= width or (
            sheet.separator == "\t" and title.line + 1 == body[0].line
        ):
            readings = "a title or the empty hypothesis"
            raise ambiguous("this line", readings, "add a header", title.line)
    spare = len(sheet.rows[-1].cells) > width and width not in dropped
    if spare or (margin and not named):
        raise ambiguous(
            f"the blank column {width + 1 if spare else 1}",
            "a point or a spare separator",
            "add a header, or drop the column",
            body[0].line,
        )

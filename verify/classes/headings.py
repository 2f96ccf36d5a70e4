"""Telling a table's titles, header and row names from its data."""

from collections.abc import Sequence

from verify.classes.cells import Style, in_one_style, token
from verify.classes.delimited import Row, ambiguous

_INDEX_TITLES = frozenset({"", "#", "id", "index", "name", "hypothesis", "unnamed: 0"})


def _counts_up(cells: Sequence[str]) -> bool:
    return any(
        all(cell == str(number) for number, cell in enumerate(cells, start)) for start in (0, 1)
    )


def is_header(titles: Sequence[str], below: Sequence[str], style: Style) -> bool:
    """Whether a first row names the columns. `below` is the row under it."""
    # The first cell says little: it may be a row's name.
    telling = titles[1:] or titles
    if not telling:
        return False
    names = sum(map(style.is_name, telling))
    values = [cell for cell in telling if style.holds(cell)]
    index = len(titles) > 1 and titles[0].casefold() in _INDEX_TITLES
    if names and not values:
        return True
    # A column may be called x or y though the cells are too, and one of many may be called 1.
    distinct = len(set(telling)) == len(telling)
    letters = all(cell.isalpha() for cell in values)
    if distinct and names > len(values) and (letters or not style.holds(titles[0])):
        return letters or names > sum(map(style.is_name, below[1:])) + len(values)
    if _counts_up(titles):
        # Above 0s and 1s, `0,1` is data and `0,1,2` may be data with a slip in it.
        spelled_otherwise = bool(below) and not {"0", "1"}.intersection(below)
        return len(titles) > 3 or titles[-1] == "3" or (spelled_otherwise and len(titles) > 1)
    if index and distinct and (names or not values):
        return True
    return _counts_up(telling) and (
        index or (style.is_name(titles[0]) and len(values) < len(telling) and telling[-1] != "2")
    )


def is_title(row: Row, below: Row, width: int, style: Style, *, spaced: bool) -> bool:
    """Whether a line above the header, or above the data, is only text."""
    filled = [cell for cell in row.cells if cell]
    names = sum(map(style.is_name, filled))
    if not names:
        return False
    if len(filled) == 1:
        # Blank columns do not count in the width, but a header would have a cell above each.
        return row.used < width or (style.blank_is_zero and len(row.cells) == 1 < len(below.cells))
    if style.blank_is_zero and not any(map(style.is_name, filled[1:])):
        return False
    values = sum(map(style.holds, filled))
    # As in `Table 1`, where the number is no cell.
    caption = spaced and values == 1 and len(filled[0]) > 3 and style.is_name(filled[0])
    if is_header(below.cells[: below.used], (), style) and below.used >= width - 1:
        wordy = caption or (spaced and not values)
        return row.cells != below.cells and (row.used != width or wordy)
    set_apart = spaced or below.line > row.line + 1
    wordy = 2 * names > len(filled) or (caption and all(map(style.holds, below.cells)))
    return set_apart and row.used != width and wordy


def lacks_corner(header: Row, body: Sequence[Row], style: Style) -> bool:
    """R and pandas print no title above the row names."""
    if style.blank_is_zero and (len(header.cells) == 1 or any(map(style.holds, header.cells))):
        return False  # It is a row that ends in blanks.
    return (
        bool(body)
        and not style.is_name(body[0].cells[body[0].used - 1])
        and (header.used > 1 or body[0].line == header.line + 1)
        and all(row.used == header.used + 1 for row in body)
        and is_header(("", *header.cells[: header.used]), (), style)
        and not all(map(style.holds, header.cells[: header.used]))
        and len({row.cells[0] for row in body}) == len(body)
        and (
            (
                _counts_up([row.cells[0] for row in body])
                and not all(style.holds(row.cells[0]) for row in body)
            )
            or _are_names(None, [row.cells[0] for row in body], style)
        )
    )


def has_row_names(title: str | None, column: Sequence[str], style: Style, line: int) -> bool:
    """Whether the first column names the rows. It begins on `line`; no header gives no `title`."""
    distinct = set(column)
    if title == "" and any(distinct) and len(distinct) < len(column) and in_one_style(distinct):
        remedy = "give it a title, or drop it"
        raise ambiguous("the column with no title", "a point or the rows' names", remedy, line)
    return _are_names(title, column, style)


def _are_names(title: str | None, column: Sequence[str], style: Style) -> bool:
    distinct = set(column)
    if title == "":
        return any(distinct)
    values = {cell for cell in distinct if style.holds(cell)}
    if title and title.casefold() in _INDEX_TITLES and (values != distinct or _counts_up(column)):
        return True
    # Two words, such as yes and no, may be a point's labels in another spelling.
    if len(distinct) <= 2 < len(column) or (len(column) > 1 and in_one_style(distinct)):
        return False
    names = sum(map(style.is_name, distinct))
    if not values:
        return names > 0
    # A row may be called x or f though the cells are too.
    letters = all(token(cell).isalpha() for cell in values)
    return letters and len(distinct) == len(column) and names > len(values)

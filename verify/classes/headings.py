"""Telling a table's titles, header and row names from its data."""

from collections.abc import Sequence

from verify.classes.cells import Style, token
from verify.classes.delimited import Row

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
        return row.used < width
    if style.blank_is_zero and not any(map(style.is_name, filled[1:])):
        return False
    if is_header(below.cells[: below.used], (), style) and below.used >= width - 1:
        wordy = spaced and not any(map(style.holds, filled))
        return row.cells != below.cells and (row.used != width or wordy)
    set_apart = spaced or below.line > row.line + 1
    return set_apart and row.used != width and 2 * names > len(filled)


def lacks_corner(header: Row, body: Sequence[Row], style: Style) -> bool:
    """R and pandas print no title above the row names."""
    return (
        bool(body)
        and all(row.used == header.used + 1 for row in body)
        and is_header(("", *header.cells[: header.used]), (), style)
        and not all(map(style.holds, header.cells[: header.used]))
        and len({row.cells[0] for row in body}) == len(body)
        and (
            (
                _counts_up([row.cells[0] for row in body])
                and not all(style.holds(row.cells[0]) for row in body)
            )
            or has_row_names(None, [row.cells[0] for row in body], style)
        )
    )


def has_row_names(title: str | None, column: Sequence[str], style: Style) -> bool:
    distinct = set(column)
    if title == "":
        return any(distinct)
    values = {cell for cell in distinct if style.holds(cell)}
    if title is not None and title.casefold() in _INDEX_TITLES and values != distinct:
        return True
    names = sum(map(style.is_name, distinct))
    if not values:
        return names > 0
    # A row may be called x or f though the cells are too.
    letters = all(token(cell).isalpha() for cell in values)
    return letters and len(distinct) == len(column) and names > len(values)

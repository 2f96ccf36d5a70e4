"""The ways in which people spell a bit."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

# Spreadsheets and numpy write 1 as 1.0, 1,0 or 1.000e+00.
_NUMBER = re.compile(r"([+-]?)([01])(?:[.,]0*(?<![,]))?(?:e[+-]?0+)?")
_TICKS = frozenset("×✓✔✗✘")
# A cell like this is a damaged value. Taking it for a name would silently lose a row or column.
_NOT_NAMES = frozenset({"na", "n/a", "<na>", "nan", "null", "none", "?", "true", "false"})
_NOT_A_WORD = re.compile(r"[-+.,\d]*|[-+.,\d]+e[-+]?\d+|#n/a|#[a-z/0]+[!?]")


def token(cell: str) -> str:
    """The one spelling under which a style knows this cell."""
    word = cell.strip().casefold().replace("−", "-")
    if number := _NUMBER.fullmatch(word):
        return "-1" if number.groups() == ("-", "1") else number[2]
    return "x" if word in _TICKS else word


@dataclass(frozen=True)
class Style:
    """A table keeps to one style, so that a third value such as a gap is never taken for 0."""

    name: str
    bits: Mapping[str, str]

    @property
    def blank_is_zero(self) -> bool:
        return "" in self.bits

    def holds(self, cell: str) -> bool:
        return token(cell) in self.bits

    def is_name(self, cell: str) -> bool:
        return is_word(cell) and not self.holds(cell)


def _pair(one: str, zero: str) -> Style:
    return Style(f"{one}/{zero or 'blank'}", {token(one): "1", token(zero): "0"})


BINARY = Style("0/1", {"0": "0", "1": "1", "false": "0", "true": "1"})
SIGNS = _pair("+1", "-1")
_STYLES = (
    _pair("true", "false"),
    BINARY,
    SIGNS,
    _pair("X", ""),
    _pair("1", ""),
    _pair("X", "."),
    _pair("X", "-"),
    _pair("+", "-"),
    _pair("yes", "no"),
    _pair("Y", "N"),
    _pair("T", "F"),
    _pair("WAHR", "FALSCH"),
    _pair("VRAI", "FAUX"),
)
_VALUES = frozenset(word for style in _STYLES for word in style.bits) - {""}


def is_value(cell: str) -> bool:
    return token(cell) in _VALUES


def is_word(cell: str) -> bool:
    word = token(cell)
    return word not in _NOT_NAMES and not _NOT_A_WORD.fullmatch(word)


def in_one_style(cells: Collection[str]) -> bool:
    return any(all(map(style.holds, cells)) for style in _STYLES)


def likeliest_style(sample: Iterable[str], everywhere: Iterable[str]) -> Style:
    """The style that explains most of a sample of the data; the whole table breaks ties."""
    counts: Counter[str] = Counter()
    for cell, count in Counter(sample).items():
        counts[token(cell)] += count
    seen = {token(cell) for cell in everywhere if len(cell) < 40}
    has_zeros = not seen.isdisjoint({"0", "-1", "false"})

    def fit(style: Style) -> tuple[bool, int, int]:
        ones = any(bit == "1" and word in seen for word, bit in style.bits.items())
        possible = not style.blank_is_zero or (ones and not (has_zeros and "1" in style.bits))
        covered = sum(counts[word] for word in style.bits)
        return possible, covered, len(seen.intersection(style.bits) - {""})

    best = max(_STYLES, key=fit)
    return best if fit(best)[1] else BINARY


class Bits(dict[str, str]):
    """From a cell to its bit, in one style. A cell that is no bit raises KeyError."""

    def __init__(self, style: Style) -> None:
        self.style = style

    def __missing__(self, cell: str) -> str:
        self[cell] = bit = self.style.bits[token(cell)]
        return bit


def bad_cell(row: int, column: int, cell: str, style: Style, names: tuple[str, str]) -> str:
    """The complaint about a cell. Positions count from 1; `names` are its row's and column's."""
    row_name, column_name = (f" ({name[:40]})" if name else "" for name in names)
    found = f"holds '{cell[:40]}'" if cell else "is empty"
    return (
        f"row {row}{row_name}, column {column}{column_name} {found}, "
        f"but a cell must be {style.name.replace('/', ' or ')}"
    )

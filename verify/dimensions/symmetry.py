"""Points that a search for a shattered tree may skip."""

from collections import defaultdict
from collections.abc import Sequence

_FLIP = str.maketrans("01", "10")


def distinct_splits(columns: Sequence[str]) -> list[int]:
    """The first point for each way of splitting the class in two.

    An equal point gives the same subtrees, and a complementary one gives them swapped.
    """
    first: dict[str, int] = {}
    for point, column in enumerate(columns):
        if "0" in column and "1" in column:
            first.setdefault(column if column[0] == "0" else column.translate(_FLIP), point)
    return list(first.values())


def earlier_twins(columns: Sequence[str]) -> dict[int, int]:
    """Maps a column to the last earlier one whose exchange with it leaves the class unchanged."""
    rows = [int("".join(bits)[::-1], 2) for bits in zip(*columns, strict=True)]
    members = set(rows)

    def exchangeable(x: int, y: int) -> bool:
        both = 1 << x | 1 << y
        return all(row ^ both in members for row in rows if row & both not in (0, both))

    twins = {}
    # Being twins is an equivalence, so the last column of each group can stand for it.
    last_by_weight: defaultdict[int, list[int]] = defaultdict(list)
    for y, column in enumerate(columns):
        candidates = last_by_weight[column.count("1")]
        twin = next((x for x in candidates if exchangeable(x, y)), None)
        if twin is not None:
            twins[y] = twin
            candidates.remove(twin)
        candidates.append(y)
    return twins

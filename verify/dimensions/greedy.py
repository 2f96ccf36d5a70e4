"""Growing a shattered tree level by level, with no backtracking."""

from collections.abc import Sequence

from verify.classes.hypothesis_class import HypothesisClass
from verify.classes.tables import columns_of
from verify.dimensions.tree import ShatteredTree


def grow_tree(source: HypothesisClass, start: Sequence[int], depth: int) -> ShatteredTree:
    """Split at the points of `start`, node by node, and then as evenly as possible.

    It stops at `depth`, or at the first level where some node has no two hypotheses left.
    """
    rows = source.hypotheses
    points: list[int] = []
    level = [list(range(len(rows)))]
    while min(map(len, level)) > 1 and len(level) < 2**depth:
        below = []
        for members in level:
            node = len(points)
            point = start[node] if node < len(start) else _evenest([rows[h] for h in members])
            points.append(point)
            below += [[h for h in members if rows[h][point] == label] for label in "01"]
        level = below
    return ShatteredTree(tuple(points), tuple(members[0] for members in level if members))


def _evenest(rows: list[str]) -> int:
    gaps = [abs(2 * column.count("1") - len(rows)) for column in columns_of(rows, len(rows[0]))]
    return gaps.index(min(gaps))

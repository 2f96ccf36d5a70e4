"""Placing a graph without cycles in rows of bounded width, with its edges running downward."""

import math
from bisect import bisect, insort
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise, product
from statistics import fmean

_ROW_WIDTH = 1_000  # Of the boxes in a row. It grows for a graph of hundreds of nodes.
_GAP, _LANE_GAP = 14, 9
_MAX_LANES = 20_000
_SWEEPS = 12


@dataclass(eq=False)
class Slot:
    """A node's box; or, with no width, the place where its edges pass through a row."""

    name: str
    row: int
    width: float
    x: float = 0.0
    above: list["Slot"] = field(default_factory=list)
    below: list["Slot"] = field(default_factory=list)


def arrange(widths: Mapping[str, float], uses: Mapping[str, Sequence[str]]) -> list[list[Slot]]:
    """`widths` lists each node after those that it uses. The leftmost edge is at 0."""
    rows = _rows(widths, uses)
    _connect(rows, uses)
    _untangle(rows)
    room = max(map(_length, rows))
    for row in rows:
        _place(row, [room / 2] * len(row), room)
    for sweep in range(4 * _SWEEPS):
        for row in rows[:: 1 if sweep % 2 else -1]:
            _place(row, [_mean(slot.above + slot.below, slot) for slot in row], room)
    left = min(row[0].x - row[0].width / 2 for row in rows)
    for slot in (slot for row in rows for slot in row):
        slot.x -= left
    return rows


def _rows(widths: Mapping[str, float], uses: Mapping[str, Sequence[str]]) -> list[list[Slot]]:
    """Each node stands as near above its users as there is room."""
    room = max(_ROW_WIDTH, 90 * math.sqrt(len(widths)))
    height: dict[str, int] = {}
    for name in widths:
        height[name] = 1 + max((height[used] for used in uses[name]), default=0)
    lowest: dict[str, int] = defaultdict(int)
    filled: dict[int, float] = defaultdict(float)
    levels: dict[str, int] = {}
    for name in sorted(widths, key=lambda name: -height[name]):
        level = lowest[name]
        while filled[level] and filled[level] + widths[name] > room:
            level += 1
        levels[name] = level
        filled[level] += widths[name] + _GAP
        for used in uses[name]:
            lowest[used] = max(lowest[used], level + 1)
    # A node with fewer users than sources has shorter edges in all if it rises.
    users = Counter(used for name in widths for used in uses[name])
    for name in (name for name in widths if users[name] < len(uses[name])):
        free = range(min(levels[used] for used in uses[name]) - 1, levels[name], -1)
        level = next((k for k in free if filled[k] + widths[name] <= room), levels[name])
        filled[levels[name]] -= widths[name] + _GAP
        filled[level] += widths[name] + _GAP
        levels[name] = level
    order = {level: row for row, level in enumerate(sorted(set(levels.values()), reverse=True))}
    rows: list[list[Slot]] = [[] for _ in order]
    for name, width in widths.items():
        rows[order[levels[name]]].append(Slot(name, order[levels[name]], width))
    return rows


def _connect(rows: list[list[Slot]], uses: Mapping[str, Sequence[str]]) -> None:
    """The edges from one node share a lane. Past a limit, they cross the rows without one."""
    boxes = [slot for row in rows for slot in row]
    lanes = {box.name: [box] for box in boxes}
    spare = _MAX_LANES
    for box in boxes:
        for used in uses[box.name]:
            lane = lanes[used]
            while lane[-1].row < box.row - 1 and spare:
                spare -= 1
                lane.append(Slot(used, lane[-1].row + 1, 0))
                rows[lane[-1].row].append(lane[-1])
                _join(lane[-2], lane[-1])
            _join(lane[-1], box)


def _join(upper: Slot, lower: Slot) -> None:
    upper.below.append(lower)
    lower.above.append(upper)


def _untangle(rows: list[list[Slot]]) -> None:
    """Sort each row by where its neighbours are, up and down, and keep the best order seen."""
    for row in rows:
        _number(row)
    best, fewest = [row[:] for row in rows], math.inf
    for sweep in range(_SWEEPS):
        down = sweep % 2
        for row in rows[:: 1 if down else -1]:
            row.sort(key=lambda slot: _mean(slot.above if down else slot.below, slot))
            _number(row)
        for row in rows:
            _swap_neighbours(row)
        if (crossings := sum(map(_crossings, rows))) < fewest:
            best, fewest = [row[:] for row in rows], crossings
    rows[:] = best


def _number(row: Sequence[Slot]) -> None:
    for position, slot in enumerate(row):
        slot.x = (position + 0.5) / len(row)


def _swap_neighbours(row: list[Slot]) -> None:
    for position in range(len(row) - 1):
        left, right = row[position : position + 2]
        pairs = chain(product(left.above, right.above), product(left.below, right.below))
        if sum((a.x > b.x) - (a.x < b.x) for a, b in pairs) > 0:
            row[position : position + 2] = right, left
            left.x, right.x = right.x, left.x


def _crossings(row: Sequence[Slot]) -> int:
    """Among the edges that leave a row."""
    ends: list[float] = []
    count = 0
    for end in (end for slot in row for end in sorted(lower.x for lower in slot.below)):
        count += len(ends) - bisect(ends, end)
        insort(ends, end)
    return count


def _mean(neighbours: Sequence[Slot], slot: Slot) -> float:
    return fmean([other.x for other in neighbours]) if neighbours else slot.x


def _offsets(row: Sequence[Slot]) -> list[float]:
    """Where the centres are if the row is packed to the left."""
    offsets = [row[0].width / 2]
    for left, right in pairwise(row):
        gap = _GAP if left.width or right.width else _LANE_GAP
        offsets.append(offsets[-1] + (left.width + right.width) / 2 + gap)
    return offsets


def _length(row: Sequence[Slot]) -> float:
    return _offsets(row)[-1] + row[-1].width / 2


def _place(row: Sequence[Slot], wishes: Sequence[float], room: float) -> None:
    """As near the wishes as order and room allow: neighbours that collide move as one block."""
    offsets, slack = _offsets(row), room - _length(row)
    blocks: list[tuple[float, int]] = []
    for wish, offset in zip(wishes, offsets, strict=True):
        total, count = wish - offset, 1
        while blocks and blocks[-1][0] / blocks[-1][1] > total / count:
            other, size = blocks.pop()
            total, count = total + other, count + size
        blocks.append((total, count))
    shifts = (min(max(total / count, 0), slack) for total, count in blocks for _ in range(count))
    for slot, offset, shift in zip(row, offsets, shifts, strict=True):
        slot.x = offset + shift

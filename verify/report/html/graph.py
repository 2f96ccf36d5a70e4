"""Which claims rest on which, as drawings: one for each connected part."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from verify.audit.results import CheckResult, ClaimResult
from verify.display import display_width
from verify.report.html.layout import Slot, arrange

# In pixels. Labels are monospaced, so their widths are known without the font.
_CHARACTER, _MARK, _BOX, _ROW, _MARGIN, _ARROW = 6.7, 30, 34, 90, 4, 6
_LINE_LENGTH = 16


@dataclass(frozen=True)
class Node:
    claim: ClaimResult
    lines: list[str]
    left: int
    top: int
    width: int
    edges: str  # The path to all its users.
    height: int = _BOX


@dataclass(frozen=True)
class Drawing:
    width: int
    height: int
    nodes: list[Node]


def drawings(result: CheckResult) -> list[Drawing]:
    """The largest first. A claim that uses nothing and is not used has none."""
    claims = {claim.id: claim for claim in result}
    uses = {c.id: list(dict.fromkeys(use.claim for use in c._claim.uses)) for c in result}
    parts = sorted((part for part in _parts(uses) if len(part) > 1), key=len, reverse=True)
    return [_drawing({name: claims[name] for name in part}, uses) for part in parts]


def _parts(uses: Mapping[str, Sequence[str]]) -> Iterator[list[str]]:
    neighbours = {name: list(used) for name, used in uses.items()}
    for name, used in uses.items():
        for other in used:
            neighbours[other].append(name)
    unseen = {name: position for position, name in enumerate(uses)}
    for start in uses:
        if start in unseen:
            part = [(unseen.pop(start), start)]
            for _, name in part:
                part += [
                    (unseen.pop(other), other) for other in neighbours[name] if other in unseen
                ]
            yield [name for _, name in sorted(part)]


def _drawing(claims: Mapping[str, ClaimResult], uses: Mapping[str, Sequence[str]]) -> Drawing:
    labels = {name: _label(name) for name in claims}
    widths = {
        name: max(map(display_width, lines)) * _CHARACTER + _MARK for name, lines in labels.items()
    }
    slots = [slot for row in arrange(widths, uses) for slot in row]
    paths = dict.fromkeys(claims, "")
    for slot in slots:
        paths[slot.name] += "".join(_edge(slot, lower) for lower in slot.below)
    nodes = []
    for box in (slot for slot in slots if slot.width):
        place = _x(box.x - box.width / 2), _top(box), round(box.width)
        nodes.append(Node(claims[box.name], labels[box.name], *place, paths[box.name]))
    width = _x(max(slot.x + slot.width / 2 for slot in slots)) + _MARGIN
    return Drawing(width, _top(slots[-1]) + _BOX + _MARGIN, nodes)


def _edge(upper: Slot, lower: Slot) -> str:
    """Edges reach a box side by side, each with its arrowhead, and run straight through a lane."""
    arrivals = len(lower.above)
    rank = sum(other.x < upper.x for other in lower.above)
    spread = min(12, (lower.width - 16) / arrivals) * (rank - (arrivals - 1) / 2)
    start, end = _x(upper.x), _x(lower.x + spread)
    high, low = _top(upper) + _BOX, _top(lower) - (_ARROW if lower.width else 0)
    middle = (high + low) // 2
    curve = f"M{start} {high}C{start} {middle} {end} {middle} {end} {low}"
    return curve + (f"v{_ARROW - 1}m-3 -5l3 5l3 -5" if lower.width else f"v{_BOX}")


def _x(x: float) -> int:
    return round(x) + _MARGIN


def _top(slot: Slot) -> int:
    return slot.row * _ROW + _MARGIN


def _label(name: str) -> list[str]:
    """One line or two, cut at the underscore nearest the middle."""
    if len(name) <= 11:
        return [name]
    cuts = [match.end() for match in re.finditer(r"[_.:-]", name)]
    cut = min(cuts, key=lambda at: max(at, len(name) - at), default=len(name))
    if max(cut, len(name) - cut) <= _LINE_LENGTH + 2:
        return list(filter(None, (name[:cut], name[cut:])))
    first, second, *rest = textwrap.wrap(name, _LINE_LENGTH, break_on_hyphens=False)
    return [first, second + "…" * bool(rest)]

"""How often SOA can be made to err, and how often a closure can be made to grow."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import and_

from verify.dimensions.anytime import Call
from verify.dimensions.textbook import run_within
from verify.learning.version_spaces import Space, VersionSpaces


def soa_mistakes(spaces: VersionSpaces) -> int:
    """The most mistakes of SOA on a sequence that some hypothesis fits."""
    most: dict[Space, int] = {}

    def worst(space: Space) -> Call:
        found = 0
        for point, guess in enumerate(map(int, spaces.larger_sides(space))):
            for label in (0, 1):
                # An example that all of the space fits is predicted, and changes nothing.
                if (rest := spaces.restrict(space, point, label)) not in (0, space):
                    later = most[rest] if rest in most else (yield worst(rest))
                    found = max(found, later + (guess != label))
        most[space] = found
        return found

    run_within(worst(spaces.whole), spaces.points * spaces.step_cost)
    return most[spaces.whole]


def closure(hypotheses: Sequence[str], positives: Iterable[int]) -> str | None:
    """The meet of the hypotheses that hold the points, if any does. Of none, the empty set."""
    points = len(hypotheses[0])
    wanted = sum(1 << points - 1 - point for point in set(positives))
    found = _meet([int(bits, 2) for bits in hypotheses], wanted) if wanted else 0
    return None if found is None else f"{found:0{points}b}"


def height(hypotheses: Sequence[str]) -> int:
    """The most times that a closure can grow, as positive examples come one by one."""
    rows = [int(bits, 2) for bits in hypotheses]
    bits = [1 << point for point in range(len(hypotheses[0]))]
    heights: dict[int, int] = {}

    def above(closed: int, holders: list[int]) -> Call:
        found = 0
        for larger in {_meet(holders, closed | bit) for bit in bits if not closed & bit}:
            if larger is not None:
                if larger not in heights:
                    yield above(larger, [row for row in holders if row & larger == larger])
                found = max(found, 1 + heights[larger])
        heights[closed] = found
        return found

    run_within(above(0, rows), len(bits) * (1 + len(rows) // 200))
    return heights[0]


def _meet(rows: list[int], wanted: int) -> int | None:
    holders = [row for row in rows if row & wanted == wanted]
    return reduce(and_, holders) if holders else None

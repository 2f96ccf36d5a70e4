"""Trading a witness for one that a person can check by hand."""

from collections.abc import Callable

from verify.exact.balls import Ball, ball
from verify.prover.witness import naming
from verify.prover.witness.explorer import Explorer
from verify.prover.witness.rough import Spent, Values, seen_sign

_WORK_PER_VARIABLE = 120_000
_PASSES = 14


def shrink(explorer: Explorer, point: Values, accept: Callable[[Values], bool]) -> None:
    """Offer ever simpler points to `accept`, which says if one is still a witness.

    Each variable in turn is fixed at the simplest value for which the later ones can make up.
    """
    chart = explorer.charts[0]
    for repair in (False, True):
        pinned: dict[str, Ball] = {}
        for axis in chart.axes:
            explorer.rough.left = _WORK_PER_VARIABLE
            centre = naming.middle(point[axis.name])
            try:
                for value in map(ball, naming.simpler(centre, axis.integer) if centre else ()):
                    if seen_sign(value - point[axis.name]) == 0:
                        break
                    trials = [{**point, axis.name: value}]
                    if repair:
                        trials += _alike(explorer, point, pinned, axis.name, value)
                    if repair and axis is not chart.axes[-1] and axis.admits(point, value):
                        fixed = {**pinned, axis.name: value}
                        start = chart.locate(point)
                        trials += map(dict, explorer.descend(chart, *start, fixed, passes=_PASSES))
                    if better := next(filter(accept, trials), None):
                        point = better
                        break
            except Spent:
                pass
            pinned[axis.name] = point[axis.name]


def _alike(
    explorer: Explorer, point: Values, pinned: Values, name: str, value: Ball
) -> list[dict[str, Ball]]:
    """The point with its free real variables scaled, or shifted, along with this one."""
    free = [v.name for v in explorer.variables if not v.integer and v.name not in pinned]
    scaled = {other: point[other] * value / point[name] for other in free}
    shifted = {other: point[other] + value - point[name] for other in free}
    return [{**point, **moved, name: value} for moved in (scaled, shifted)]

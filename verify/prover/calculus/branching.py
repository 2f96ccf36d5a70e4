"""Branch and bound: covering a box by smaller ones, on each of which an enclosure decides."""

from collections.abc import Sequence

from verify.exact.intervals import Interval
from verify.prover.algebra.derivatives import derivative, is_elementary
from verify.prover.algebra.facts import Fact, domain
from verify.prover.algebra.numeric import Box, Point
from verify.prover.algebra.terms import Term
from verify.prover.calculus.taylor import taylor_range
from verify.prover.session import Session

Sides = dict[str, Interval]

# A box that is still undecided after this many cuts a variable sits on a tight point.
_MAX_CUTS = 48


def cover(session: Session, fact: Fact, sides: Sides, constraints: Sequence[Fact]) -> int | None:
    """The number of boxes that show the inequality wherever the constraints hold."""
    term = fact.term
    cost = 2 + (term.size + sum(c.term.size for c in constraints)) // 8
    pending, count = [(sides, 0)], 0
    while pending:
        sides, cuts = pending.pop()
        session.spend(cost)
        box = Box(sides)
        if _shows(box(term), fact) or any(_shows(-box(c.term), c.negated()) for c in constraints):
            count += 1
            continue
        session.spend(cost * (2 + len(sides)))
        enclosure, widest = _sharper(term, sides)
        if _shows(enclosure, fact):
            count += 1
            continue
        middle = Point({name: side.split_point() for name, side in sides.items()})
        false = middle.sign(term) == -1 and all(middle.sign(c.term) == 1 for c in constraints)
        if false or cuts > _MAX_CUTS * len(sides):
            return None
        name = widest or sorted(sides)[cuts % len(sides)]
        pending += [({**sides, name: half}, cuts + 1) for half in sides[name].halves()]
    return count


def _shows(enclosure: Interval, fact: Fact) -> bool:
    return (enclosure.sign if fact.strict else enclosure.weak_sign) == 1


def _sharper(term: Term, sides: Sides) -> tuple[Interval, str | None]:
    """An enclosure that uses derivatives, and the variable whose width costs the most."""
    if not all(side.bounded for side in sides.values()):
        return Interval(), None
    if len(term.names) == 1:
        (name,) = term.names
        return taylor_range(term, name, sides[name]), None
    box = Box(sides)
    smooth = all(box(need.term).sign in need.signs for need in domain(term, smooth=True))
    if not smooth or not all(is_elementary(term, name) for name in term.names):
        return Interval(), None
    # The mean value theorem, from the corner or the middle that gives the best lower bound.
    centre, change, losses = {}, Interval.of(0), {}
    for name in sorted(term.names):
        side, slope = sides[name], box(derivative(term, name))
        corner = {1: side.lo, -1: side.hi, None: side.as_ball().mid()}
        centre[name] = corner[slope.weak_sign]
        step = slope * (side - Interval.of(centre[name]))
        change += step
        losses[name] = float((step.hi - step.lo).mid()) if step.bounded else float("inf")
    return Interval.of(Point(centre)(term)) + change, max(losses, key=lambda name: losses[name])

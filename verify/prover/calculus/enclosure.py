"""Methods that finish with branch and bound."""

from collections.abc import Iterator
from functools import partial

from verify.exact.intervals import Interval
from verify.prover import smt
from verify.prover.algebra.facts import Fact
from verify.prover.algebra.numeric import constant_value
from verify.prover.algebra.terms import Kind, Term
from verify.prover.calculus.branching import cover
from verify.prover.calculus.ends import positive_near
from verify.prover.calculus.segment import Segment
from verify.prover.proof import Goal, Move, Proof, Reason

_MAX_VARIABLES = 5
_ENCLOSED = (Kind.VARIABLE, Kind.EXP, Kind.LN, Kind.BASE, Kind.ABS, Kind.FLOOR)


def by_boxes(goal: Goal) -> Iterator[Move]:
    names = goal.term.names
    known = all(a.kind in _ENCLOSED or not a.names for a in goal.term.all_atoms)
    if goal.fact.is_inequality and known and 0 < len(names) <= _MAX_VARIABLES:
        yield partial(_boxes, goal)


def _boxes(goal: Goal) -> Proof | None:
    context = goal.context
    constraints = [
        fact
        for fact in smt.relevant_facts(context, goal.fact)
        if fact.is_inequality and fact.term.names & goal.term.names
        if context.range(fact.term).weak_sign != 1 and not _is_a_side(fact)
    ]
    names = goal.term.names.union(*(fact.term.names for fact in constraints))
    sides = {name: context.box.sides.get(name, Interval()) for name in sorted(names)}
    count = cover(context.session, goal.fact, sides, constraints)
    return Proof(goal.fact, [f"by interval arithmetic on {_pieces(count)}"]) if count else None


def _is_a_side(fact: Fact) -> bool:
    names = fact.term.names
    return len(names) == 1 and fact.term.linear_in(min(names)) is not None


def _pieces(count: int) -> str:
    return "one piece" if count == 1 else f"{count} pieces"


def ends_and_middle(segment: Segment, term: Term) -> Proof | None:
    """That a function of one variable is positive inside an interval with constant ends."""
    if not segment.is_smooth(term):
        return None
    cuts, parts = [], []
    for side in (-1, 1):
        if (cut := positive_near(segment, term, side)) is None:
            return None
        cuts.append(Interval.of(constant_value(cut)))
        reason: Reason = [f"for {segment.name} {'<=' if side < 0 else '>='} ", cut]
        parts.append(Proof(None, [*reason, ", by its derivatives and its limit at that end"]))
    positive = Fact(term, ">")
    if not (
        count := cover(segment.outer.session, positive, {segment.name: cuts[0].hull(cuts[1])}, ())
    ):
        return None
    parts.append(Proof(None, [f"in between, by Taylor models on {_pieces(count)}"]))
    return Proof(None, [*segment.description(), ", ", positive], parts)

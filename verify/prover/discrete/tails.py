"""Bounding part of a row of the binomial theorem by the whole row, exponentially tilted."""

from collections.abc import Iterator
from dataclasses import replace

from verify.prover.algebra import functions
from verify.prover.algebra.factoring import divide
from verify.prover.algebra.facts import Fact, compare
from verify.prover.algebra.terms import Kind, Term
from verify.prover.context import Context
from verify.prover.discrete.binomial_sums import Row, as_row, whole_row
from verify.prover.discrete.definedness import parameters_defined
from verify.prover.discrete.moves import Bound, beside, by_bounds, needed_sides, small_cases, split
from verify.prover.discrete.sums import Sum, pieces, sums_in
from verify.prover.proof import Goal, Move

_SHORT_TAIL = 3  # Tilting loses too much on a tail that ends before this.


def binomial_tails(goal: Goal) -> Iterator[Move]:
    context = goal.context
    for a in sums_in(goal.term) if goal.fact.is_inequality else ():
        s = Sum.of(context, a, goal.term.names)
        parts = list(pieces(s.body, s.index))
        if len(parts) != 1 or 1 not in needed_sides(goal, a) or not (row := as_row(s, parts[0])):
            continue
        if not parameters_defined(context, s.body, s.index):
            continue
        if not all(context.implies(Fact(base, ">=")) for base in (row.a, row.b)):
            continue
        along = context.with_integer(s.index).assume(
            Fact(s.position, ">="), compare(s.position, "<=", row.top)
        )
        needs = [Goal(along, Fact(row.weight, ">="))] * (row.weight.rational != 1)
        whole = Bound(whole_row(s, row), 1, "adding terms and using the binomial theorem", needs)
        yield from by_bounds(goal, a, [whole])
        if s.index in row.weight.names:
            continue
        if not context.implies(compare(row.low, "<=")):
            row = replace(row, a=row.b, b=row.a, high=row.top - row.low)
        cut = _above(row.high)
        if unsure := [term for term in (row.a, row.b, cut) if context.sign(term) != 1]:
            if not context.implies(compare(unsure[0], "<=")):
                yield split(goal, *_signs(context, unsure[0]))
            continue
        yield from by_bounds(goal, a, _tilted(context, row, cut, needs))
        if functions.is_integer(context, cut) and (few := small_cases(context, cut, _SHORT_TAIL)):
            longer = Goal(context.assume(compare(cut, ">=", _SHORT_TAIL)), goal.fact)
            for move in by_bounds(longer, a, _tilted(longer.context, row, cut, needs)):
                yield beside(goal, few, move)


def _signs(context: Context, term: Term) -> list[Fact]:
    return [compare(term, ">"), compare(term, "=" if context.weak_sign(term) == 1 else "<=")]


def _above(end: Term) -> Term:
    """A bound on the end without the floor that rounds it down."""
    for a in (a for a in end.atoms if a.kind is Kind.FLOOR):
        if not (rest := end - a.term).has(Kind.FLOOR):
            return rest + a.arg
    return end


def _tilted(context: Context, row: Row, cut: Term, needs: list[Goal]) -> Iterator[Bound]:
    """For 0 < t <= 1 and j <= cut, the weight t^(j - cut) is at least 1."""
    n, a, b = row.top, row.a, row.b
    if context.sign(n) != 1:
        return
    share, mean = divide(cut, n), divide(a, a + b)
    tilts = [divide(share * b, a), divide(share, mean)]
    if context.sign(1 - share) == 1:
        tilts += [divide(1 - mean, 1 - share), divide(share * b, (1 - share) * a)]
    tilts.append(functions.exp((share - mean) * 4))
    for t in dict.fromkeys(tilts):
        value = functions.power(context, a * t + b, n) * functions.power(context, t, -cut)
        rule = "tilting the terms, adding more, and using the binomial theorem"
        yield Bound(row.weight * value, 1, rule, [*needs, Goal(context, compare(t, "<=", 1))])

"""Bounding a series from below by a telescoping series, an integral or a geometric series."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from verify.prover.algebra import functions
from verify.prover.algebra.derivatives import derivative, is_elementary
from verify.prover.algebra.factoring import divide, factor, is_zero
from verify.prover.algebra.facts import Fact, compare, domain
from verify.prover.algebra.substitution import rewrite, substitute
from verify.prover.algebra.terms import (
    BINDERS,
    ONE,
    ZERO,
    Kind,
    Meaningless,
    Term,
    atom,
    total,
    variable,
)
from verify.prover.context import Context
from verify.prover.discrete.definedness import is_defined
from verify.prover.infinite.comparison import as_one_series, head
from verify.prover.infinite.limits import Infinity, limit
from verify.prover.infinite.opened import Series
from verify.prover.infinite.series import sum_series
from verify.prover.proof import Goal, Move, Reason, Reduction

_HALF = Fraction(1, 2)


@dataclass(frozen=True)
class Bound:
    """The series is at least `value` if the needs hold, each given those before it."""

    value: Term
    reason: Reason
    needs: list[Goal]


def bound_series(goal: Goal) -> Iterator[Move]:
    if not goal.fact.is_inequality:
        return
    for rest, series in as_one_series(goal):
        yield from _by_own_bound(goal, rest, series)
        yield from _at_an_edge(goal, rest, series)
        for count in (0, 1, 2):
            later = replace(series, start=series.start + count)
            known = rest + head(series, count)
            for bound in (*_integrals(later), *_geometric(later)):
                enough = Goal(goal.context, goal.fact.about(known + bound.value))
                reason: Reason = [
                    "from ",
                    later.position,
                    " = ",
                    later.start,
                    " on, ",
                    *bound.reason,
                ]
                yield Reduction(reason, [*bound.needs, enough])
                if goal.fact.strict and bound.needs[-1].fact.operator == ">=":
                    *weak, last = [*bound.needs, replace(enough, fact=Fact(enough.term, ">="))]
                    weak[-1] = replace(weak[-1], fact=Fact(weak[-1].term, ">"))
                    yield Reduction(reason, [*weak, last])


def _by_own_bound(goal: Goal, rest: Term, series: Series) -> Iterator[Move]:
    """If the start moves with a variable, the claimed bound itself may telescope."""
    for name in sorted(series.start.names):
        if not (form := series.start.linear_in(name)) or form[0] != ONE:
            continue
        place, after = series.position, series.position + 1
        moved = variable(name) + place - series.start
        # The weight of the series may move too, so the claim is also read per unit of it.
        for unit in dict.fromkeys([ONE, _weight(goal, series)]):
            claim = divide(rest, unit)
            if not is_defined(_upward(series, name), claim):
                continue
            bound = substitute(series.inside, claim, name, moved) * unit
            if limit(goal.context, bound, series.index, Infinity(1)) == ZERO:
                step = series.body + bound - series.at(after, bound)
                reason: Reason = [
                    "comparing each term with the steps of ",
                    bound,
                    ", which tends to 0",
                ]
                yield Reduction(reason, [Goal(series.inside, goal.fact.about(step))])


def _at_an_edge(goal: Goal, rest: Term, series: Series) -> Iterator[Move]:
    """Each term may be least where a parameter is at the end of its range."""
    context, inside = series.context, series.inside
    # An inner series or limit need not converge at the edge.
    inner = (a.names for a in series.body.all_atoms if a.kind in BINDERS)
    for name in sorted(series.body.names.difference({series.index}, *inner)):
        for edge in context.range(variable(name)).rational_ends():
            if edge is None:
                continue
            try:
                least = substitute(inside, series.body, name, edge)
            except Meaningless:
                continue
            above = Goal(inside, compare(series.body, ">=", least))
            promising = is_defined(inside, least) and inside.plausible(above.fact)
            if promising and (found := sum_series(series.with_body(least))):
                enough = Goal(context, goal.fact.about(rest + found.value))
                reason: Reason = ["comparing each term with ", least]
                yield Reduction(reason, [above, enough])


def _weight(goal: Goal, series: Series) -> Term:
    (a, *others) = (a for a in goal.term.atoms if a.kind is Kind.SERIES)
    weight = goal.term.collect(a)[1]
    return weight if not others and series.context.sign(weight) else ONE


def _upward(series: Series, name: str) -> Context:
    """A context that holds wherever the series' does, and stays true as the integer grows."""
    context = series.context.without(name)
    context = context.with_integer(name) if name in series.context.integers else context
    rising = (
        fact
        for fact in series.context.facts
        if fact.is_inequality
        and (form := fact.term.linear_in(name))
        and context.implies(Fact(form[0], ">="))
    )
    return context.assume(*rising)


def _integrals(series: Series) -> Iterator[Bound]:
    body, index, start = series.body, series.index, series.start
    if not is_elementary(body, index):
        return
    slope = derivative(body, index)
    bend = derivative(slope, index)
    rules = (
        (start, "falls", -slope, ZERO),
        (start - 1, "rises", slope, ZERO),
        (start - _HALF, "is concave", -bend, ZERO),
        (start, "is convex", bend, series.at(start) * _HALF),
    )
    for edge, shape, witness, extra in rules:
        ray = series.context.assume(compare(series.position, ">=", edge))
        open_ray = series.context.assume(compare(series.position, ">", edge))
        smooth = all(map(open_ray.implies, domain(body, smooth=True)))
        if not smooth or not is_defined(ray, body) or not open_ray.plausible(Fact(witness, ">=")):
            continue
        if (area := _area(series, ray, edge)) is not None:
            reason: Reason = ["by the integral from ", edge, f", as the term {shape}"]
            yield Bound(area + extra, reason, [Goal(open_ray, Fact(witness, ">="))])


def _area(series: Series, ray: Context, edge: Term) -> Term | None:
    """The integral of the body from the edge on. A guess at a primitive is checked."""
    context, index, x = series.context, series.index, series.position
    primitives, areas = [], []
    for part in series.body.summands():
        if (primitive := _primitive(ray, part, index)) is not None:
            primitives.append(primitive)
            continue
        rate = divide(derivative(part, index), part * x * -2)
        if edge or index in rate.names or context.sign(rate) != 1:
            return None
        width = functions.root(context, divide(atom(Kind.PI).term, rate), _HALF)
        areas.append(substitute(context, part, index, 0) * width * _HALF)
    whole = total(primitives)
    end = limit(context, whole, index, Infinity(1))
    if not isinstance(end, Term):
        return None
    return total(areas) + end - substitute(context, whole, index, edge)


def _primitive(ray: Context, term: Term, name: str) -> Term | None:
    x = variable(name)
    inner = [a.arg for a in term.all_atoms if a.kind in (Kind.LN, Kind.BASE) and name in a.names]
    logs = [a.arg * a.term for a in term.all_atoms if a.kind is Kind.LN and name in a.names]
    for multiplier in (ONE, x, *inner, *logs, divide(ONE, x)):
        guess = factor(term * multiplier).expanded()
        scale = factor(divide(derivative(guess, name), term)).expanded()
        if name not in scale.names and ray.sign(scale):
            primitive = divide(guess, scale)
            if is_defined(ray, primitive) and is_zero(derivative(primitive, name) - term):
                return primitive
    return None


def _geometric(series: Series) -> Iterator[Bound]:
    """Negative terms whose ratio never exceeds the first ratio."""
    context, inside = series.context, series.inside
    if inside.sign(series.body) != -1:
        return
    following = series.at(series.position + 1)
    lowered = {
        a: (a.arg * functions.factorial(a.arg - 1))
        for a in following.atoms
        if a.kind is Kind.FACTORIAL and atom(a.kind, a.arg - 1) in series.body.atoms
    }
    ratio = factor(divide(rewrite(inside, following, lowered), series.body)).expanded()
    first = series.at(series.start, ratio)
    if not is_zero(first - 1):
        needs = [Goal(context, compare(first, "<", 1)), Goal(inside, compare(ratio, "<=", first))]
        reason: Reason = ["by the geometric series with ratio ", first]
        yield Bound(divide(series.at(series.start), 1 - first), reason, needs)

"""Bounding a sum of monotone or convex terms by an integral."""

from collections.abc import Iterator
from fractions import Fraction

from verify.prover.algebra import functions
from verify.prover.algebra.derivatives import derivative, is_elementary
from verify.prover.algebra.factoring import cancel, divide, is_zero
from verify.prover.algebra.facts import Fact, compare, domain
from verify.prover.algebra.terms import ONE, ZERO, Kind, Term, total, variable
from verify.prover.context import Context
from verify.prover.discrete.definedness import is_defined
from verify.prover.discrete.moves import Bound
from verify.prover.discrete.sums import Sum
from verify.prover.proof import Goal

_MAX_PARTS = 10
_HALF = Fraction(1, 2)


def antiderivative(context: Context, term: Term, name: str) -> Term | None:
    """Guessed summand by summand and checked by differentiation; it may be undefined somewhere."""
    found, rest = ZERO, term
    for _ in range(_MAX_PARTS):
        if is_zero(rest):
            return found
        context.session.spend(10 + rest.size)
        summand = max(rest.summands(), key=lambda part: part.size)
        guesses = list(_guesses(context, summand, name))
        if not guesses:
            return None
        found += min(guesses, key=lambda guess: cancel(derivative(guess, name) - summand).size)
        rest = cancel(term - derivative(found, name))
    return None


def _guesses(context: Context, summand: Term, name: str) -> Iterator[Term]:
    inner = [a.arg for a in summand.all_atoms if a.kind in (Kind.LN, Kind.BASE) and name in a.names]
    multipliers = [ONE]
    for u in dict.fromkeys([variable(name), *inner]):
        if slope := derivative(u, name):
            multipliers.append(divide(u, slope))
            if context.sign(u) == 1:
                multipliers.append(divide(u, slope) * functions.ln(context, u))
    for multiplier in multipliers:
        guess = cancel(summand * multiplier)
        quotient = cancel(divide(derivative(guess, name), summand))
        scale = total(part for part in quotient.summands() if name not in part.names)
        if scale and context.sign(scale):
            yield divide(guess, scale)


def integral_bounds(s: Sum, side: int) -> Iterator[Bound]:
    """The sum must have a term at every point of its context."""
    if not is_elementary(s.body, s.index):
        return
    primitive = antiderivative(_interval(s, s.start, s.stop), s.body, s.index)
    if primitive is None:
        return
    slope = derivative(s.body, s.index)
    bend = derivative(slope, s.index)
    first, last = s.at(s.start), s.at(s.stop)
    # The integral's reach past each end, what is added to it, and what must not be negative.
    rules: list[tuple[Fraction | int, Fraction | int, Term, Term, str]] = [
        (0, 0, first, -slope * side, "as the terms are monotone"),
        (0, 0, last, slope * side, "as the terms are monotone"),
        (1, 0, ZERO, -slope * side, "as the terms are monotone"),
        (0, 1, ZERO, slope * side, "as the terms are monotone"),
        (0, 0, (first + last) * _HALF, -bend * side, "by the trapezoid rule"),
        (_HALF, _HALF, ZERO, bend * side, "by the midpoint rule"),
    ]
    for before, after, extra, shape, rule in rules:
        low, high = s.start - before, s.stop + after
        interval = _interval(s, low, high)
        if not interval.plausible(Fact(shape, ">=")):
            continue
        if not all(is_defined(interval, term) for term in (s.body, primitive)):
            continue
        inner = s.context.assume(compare(s.position, ">", low), compare(s.position, "<", high))
        smooth = [need for term in (s.body, primitive) for need in domain(term, smooth=True)]
        if all(inner.implies(need) for need in smooth if s.index in need.term.names):
            value = s.at(high, primitive) - s.at(low, primitive) + extra
            needs = [Goal(inner, Fact(shape, ">="))]
            yield Bound(value, side, f"comparing with an integral, {rule}", needs)


def _interval(s: Sum, low: Term, high: Term) -> Context:
    """Here the index is a real variable."""
    return s.context.assume(compare(s.position, ">=", low), compare(s.position, "<=", high))

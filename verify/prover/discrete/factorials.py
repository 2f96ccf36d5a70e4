"""Bounds on factorials and on binomial coefficients."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations

from verify.prover.algebra.factoring import divide, inverse
from verify.prover.algebra.facts import Fact, compare
from verify.prover.algebra.functions import exp, factorial, is_integer, ln, power
from verify.prover.algebra.terms import ZERO, Atom, Kind, Term, as_term, atom, variable
from verify.prover.discrete.moves import (
    Bound,
    beside,
    by_bounds,
    needed_sides,
    replaced,
    small_cases,
    split,
    unused_name,
    with_bound,
)
from verify.prover.discrete.shifts import as_factorials, is_proper
from verify.prover.discrete.sums import pieces
from verify.prover.proof import Goal, Move, Reduction

_LEAST_ARGUMENTS = (1, 2, 3, 6, 12)


def binomial_range(goal: Goal) -> Iterator[Move]:
    """Set aside the cases in which a binomial coefficient is zero."""
    context = goal.context
    for a in (a for a in goal.term.all_atoms if a.kind is Kind.BINOMIAL):
        top, bottom = a.args
        if is_integer(context, top) and context.implies(Fact(top, ">=")):
            for inside in (Fact(bottom, ">="), compare(bottom, "<=", top)):
                if not context.implies(inside):
                    yield split(goal, inside, inside.negated())
                    return


def bound_binomials(goal: Goal) -> Iterator[Move]:
    context = goal.context
    for a in goal.term.all_atoms if goal.fact.is_inequality else ():
        if a.kind is Kind.BINOMIAL and is_proper(context, a):
            n, k = a.args
            edges = [Fact(gap, "=") for gap in (k, n - k) if context.sign(gap) != 1]
            main = Goal(context.assume(Fact(k, ">"), compare(k, "<", n)), goal.fact)
            if main.context.is_empty():
                yield split(goal, *edges)
                return
            sides = needed_sides(main, a, positive=True)
            bounds = (b for b in _binomial_bounds(main, n, k) if b.side in sides)
            for move in by_bounds(main, a, bounds, positive=True):
                yield beside(goal, edges, move)


def _binomial_bounds(goal: Goal, n: Term, k: Term) -> Iterator[Bound]:
    """For integers 0 < k < n."""
    context = goal.context
    yield Bound(n, -1, "since a row rises to its middle")
    for other in (a for a in goal.term.all_atoms if a.kind is Kind.BINOMIAL):
        if other.arg == n and (j := other.args[1]) != k and is_proper(context, other):
            nearer = (k * 2 - n) * (k * 2 - n) - (j * 2 - n) * (j * 2 - n)
            needs = [Goal(context, Fact(nearer, ">="))]
            yield Bound(other.term, 1, "since a row rises to its middle", needs)
    for odds in _odds(goal.term, k):
        value = power(context, odds + 1, n) * power(context, odds, -k)
        yield Bound(value, 1, "as one term of the binomial theorem", strict=True)
    row = power(context, as_term(2), n)
    yield Bound(row, 1, "as one term of the binomial theorem", strict=True)
    rule = "factor by factor"
    yield Bound(power(context, divide(n, k), k), -1, rule)
    yield Bound(power(context, n, k), 1, rule)
    yield Bound(divide(power(context, n, k), factorial(k)), 1, rule)
    yield Bound(divide(power(context, n - k + 1, k), factorial(k)), -1, rule)
    entropy = exp(n * ln(context, n) - k * ln(context, k) - (n - k) * ln(context, n - k))
    yield Bound(entropy, 1, "as one term of the binomial theorem", strict=True)
    yield Bound(divide(entropy, n + 1), -1, "as the largest term of the binomial theorem")


def _odds(term: Term, k: Term) -> Iterator[Term]:
    """The t for which the term compares t^k times a binomial coefficient with something else."""
    index = k.as_atom
    if index is not None and index.kind is Kind.VARIABLE:
        for piece, other in permutations(pieces(term, index.name), 2):
            if piece.rate != other.rate and any(a.kind is Kind.BINOMIAL for a, _ in piece.kernel):
                yield exp(piece.rate - other.rate)


def stirling_for_pi(goal: Goal) -> Iterator[Move]:
    """An estimate with pi in it is too sharp for induction, so Stirling's formula goes first."""
    if goal.term.has(Kind.PI):
        yield from as_factorials(goal)
        yield from stirling(goal)


def stirling(goal: Goal) -> Iterator[Move]:
    context = goal.context
    found = [a for a in goal.term.all_atoms if a.kind is Kind.FACTORIAL]
    if not found or not goal.fact.is_inequality:
        return
    for least in _LEAST_ARGUMENTS if len(found) == 1 else _LEAST_ARGUMENTS[:3]:
        large, cases = context, []
        for a in found:
            cases += small_cases(large, a.arg, least)
            large = large.assume(compare(a.arg, ">=", least))
        if large.is_empty():
            yield split(goal, *cases)
            return
        for precision in range(3):
            enough = Goal(large, goal.fact)
            for a in reversed(found):
                enough = _by_robbins(enough, a, precision)
            if enough.context.plausible(enough.fact):
                reason = ["by Stirling's formula, with bounds on its error"]
                yield beside(goal, cases, Reduction(reason, [enough]))
                break


def _by_robbins(goal: Goal, a: Atom, precision: int) -> Goal:
    """n! = sqrt(2 pi n) (n/e)^n exp(r), where n >= 1 and r lies strictly between the errors."""
    context, n = goal.context, a.arg
    if a not in goal.term.all_atoms:
        return goal
    log = ln(context, n * atom(Kind.PI).term * 2) * Fraction(1, 2) + n * ln(context, n) - n
    above = inverse(n * 12)
    below = (ZERO, inverse(n * 12 + 1), above - inverse(n * n * n * 360))[precision]
    sides = needed_sides(goal, a, positive=True)
    if len(sides) == 1:
        value = exp(log + (above if sides[0] > 0 else below))
        return with_bound(goal, a, Bound(value, sides[0], "", strict=True), positive=True)
    error = variable(unused_name(goal, "ruv"))
    known = context.assume(compare(error, ">", below), compare(error, "<", above))
    return replaced(Goal(known, goal.fact), a, exp(log + error))

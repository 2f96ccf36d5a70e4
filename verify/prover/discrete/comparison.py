"""Comparing sums term by term, with single terms, and with integrals."""

from collections.abc import Iterator
from dataclasses import replace

from verify.prover.algebra.factoring import divide
from verify.prover.algebra.facts import Fact, compare
from verify.prover.algebra.substitution import over_range, substitute
from verify.prover.algebra.terms import ONE, ZERO, Atom, Kind, Term, atom
from verify.prover.discrete.definedness import is_defined
from verify.prover.discrete.integrals import integral_bounds
from verify.prover.discrete.moves import (
    Bound,
    beside,
    by_bounds,
    needed_sides,
    small_cases,
    unused_name,
)
from verify.prover.discrete.sums import Sum, linear_split, sums_in
from verify.prover.infinite.opened import Series
from verify.prover.infinite.series import sum_series
from verify.prover.proof import Goal, Move, Reduction

_EXACT_TERMS = (0, 1, 3, 10, 30)


def termwise(goal: Goal) -> Iterator[Move]:
    """Gather the sums over one range, and share what is left equally among their terms."""
    context, fact = goal.context, goal.fact
    sums = sums_in(goal.term)
    if not sums or fact.operator == "!=":
        return
    index = unused_name(goal, "kij")
    s = Sum(context, ZERO, index, *sums[0].open_args)
    rest = goal.term
    for a in (a for a in sums if a.open_args == sums[0].open_args):
        if not (form := linear_split(rest, a)) or sums_in(form[0]):
            return
        part = Sum.of(context, a, [*goal.term.names, index])
        body = replace(part, context=s.inside).at(s.position)
        s, rest = replace(s, body=s.body + body * form[0]), form[1]
    weak = Fact(s.body, ">=") if fact.is_inequality else Fact(s.body, "=")
    yield Reduction(["term by term"], [Goal(s.inside, weak), Goal(context, fact.about(rest))])
    if not sums_in(rest):
        occupied = replace(s, context=context.assume(Fact(s.count, ">")))
        each = Goal(occupied.inside, fact.about(s.body + divide(rest, s.count)))
        main = Reduction(["term by term, each against an equal share of the rest"], [each])
        yield beside(goal, small_cases(context, s.count, 1), main)


def bound_sums(goal: Goal) -> Iterator[Move]:
    if not goal.fact.is_inequality:
        return
    for a in sums_in(goal.term):
        s = Sum.of(goal.context, a, goal.term.names)
        for exact in _EXACT_TERMS:
            moves = list(_after_exact_terms(goal, a, s, exact))
            yield from moves[:3]
            if moves and exact:
                break


def _after_exact_terms(goal: Goal, a: Atom, s: Sum, exact: int) -> Iterator[Reduction]:
    """The first terms are kept as they are, and the others are bounded."""
    if s.count.rational is not None and s.count.rational <= exact:
        return
    context = goal.context.assume(compare(s.count, ">", exact))
    if context.is_empty() or (exact > 3 and len(s.count.names) > 1):
        return
    main = Goal(context, goal.fact)
    s = replace(s, context=context)
    head, tail = s.between(s.start, s.start + exact - 1), replace(s, start=s.start + exact)
    for side in needed_sides(main, a):
        bounds = [
            *([] if exact > 1 else _by_single_terms(tail, side)),
            *_alternating(tail, side),
            *integral_bounds(tail, side),
        ]
        whole = (replace(bound, value=head + bound.value) for bound in bounds)
        for move in by_bounds(main, a, whole):
            yield beside(goal, small_cases(goal.context, s.count, exact + 1), move)


def _by_single_terms(s: Sum, side: int) -> Iterator[Bound]:
    def each(term: Term) -> list[Goal]:
        return [Goal(s.inside, Fact(term * side, ">="))]

    for end in (s.at(s.start), s.at(s.stop)):
        for bound in (
            Bound(end, side, "keeping one term", each(-s.body)),
            Bound(end * s.count, side, "by the extreme term", each(end - s.body)),
        ):
            if s.inside.plausible(bound.needs[0].fact):
                yield bound


def _alternating(s: Sum, side: int) -> Iterator[Bound]:
    """Terms that alternate and shrink have a sum between 0 and the first of them."""
    sign = atom(Kind.POWER, -ONE, s.position)
    if not (form := linear_split(s.body, sign)) or form[1]:
        return
    size = form[0] * min(s.inside.seen_signs(form[0]) - {0}, default=1)
    inner = s.inside.assume(compare(s.position, "<", s.stop))
    shrinks = compare(size, ">=", substitute(inner, size, s.index, s.position + 1))
    first = s.at(s.start)
    if direction := s.context.weak_sign(first):
        needs = [Goal(s.inside, Fact(size, ">=")), Goal(inner, shrinks)]
        yield Bound(first if direction == side else ZERO, side, "as the terms alternate", needs)


def by_series(goal: Goal) -> Iterator[Move]:
    """Terms of one sign add up to less than their whole series."""
    context = goal.context
    for a in sums_in(goal.term) if goal.fact.is_inequality else ():
        s = Sum.of(context, a, goal.term.names)
        onward = over_range(context, s.index, s.start, None)
        if not is_defined(onward, s.body):
            continue
        for side in needed_sides(goal, a):
            signed = Fact(s.body * side, ">=")
            if onward.plausible(signed) and (
                series := sum_series(Series(context, s.body, s.index, s.start))
            ):
                strict = onward.implies(Fact(signed.term, ">"))
                rule = "by the value of the whole series"
                bound = Bound(series.value, side, rule, [Goal(onward, signed)], strict)
                yield from by_bounds(goal, a, [bound])

"""Limits along the integers, where signs may alternate and sums may grow longer."""

from itertools import combinations

from verify.prover.algebra import functions
from verify.prover.algebra.binders import unbind
from verify.prover.algebra.factoring import is_zero
from verify.prover.algebra.facts import Fact, compare
from verify.prover.algebra.substitution import over_range, renormalise, rewrite, substitute
from verify.prover.algebra.terms import ONE, ZERO, Atom, Kind, Term, total, variable
from verify.prover.context import Context
from verify.prover.discrete.definedness import is_defined
from verify.prover.infinite.asymptotics import ask
from verify.prover.infinite.limits import Infinity, eventual_sign, limit
from verify.prover.infinite.opened import Series, split_off
from verify.prover.infinite.scales import Scale
from verify.prover.infinite.series import sum_series

_END = Infinity(1)
_MAX_DEGREE = 12


class NoLimit(Exception):
    """The sequence converges at no point of the context."""


def sequence_limit(context: Context, inside: Context, body: Term, index: str) -> Term | None:
    """The body is defined on `inside`, which adds facts that hold for all large indices."""
    for a in [a for a in body.all_atoms if a.kind is Kind.SUM and index in a.names]:
        if (value := _by_tails(context, inside, a, index)) is not None:
            body = rewrite(inside, body, {a: value})
    body = _without_tails(context, body, index)
    end = limit(context, body, index, _END)
    parts = Series(context, body, index, ZERO).residues() if end is None else []
    ends = [limit(context, part.body, index, _END) for part in parts] or [end]
    values = [end for end in ends if isinstance(end, Term)]
    apart = (context.implies(compare(a, "!=", b)) for a, b in combinations(values, 2))
    if any(isinstance(end, Infinity) for end in ends) or any(apart):
        raise NoLimit
    agree = len(values) == len(ends) and all(is_zero(value - values[0]) for value in values)
    return values[0] if agree else None


def _without_tails(context: Context, body: Term, name: str) -> Term:
    """Drop the summands that are a fixed multiple of the ever later tail of a convergent series."""
    for a in body.atoms:
        if a.kind is Kind.SERIES and name not in a.arg.names:
            powers = body.collect(a)
            fixed = set(powers) <= {0, 1} and name not in powers.get(1, ZERO).names
            if fixed and limit(context, a.args[1], name, _END) == _END:
                body = powers.get(0, ZERO)
    return body


def deciding_cases(context: Context, body: Term, index: str) -> list[Fact]:
    """Three cases that settle which of two powers is the larger; none if that is known."""
    bases = [a.arg for a in body.all_atoms if a.kind is Kind.POWER and index not in a.arg.names]
    rates = [ZERO]
    for term in (body, *(arg for a in body.all_atoms for arg in a.open_args)):
        for monomial in term.parts:
            exponent = total(a.arg * k for a, k in monomial if a.kind is Kind.EXP)
            rates += [form[0]] if (form := exponent.linear_in(index)) else []
    gaps = (a - b for a, b in combinations(dict.fromkeys(rates), 2))
    for term in (*bases, *gaps):
        if not context.sign(term) and not context.implies(compare(term, "=")):
            return [compare(term, operator) for operator in (">", "=", "<")]
    return []


def converges_by_cases(context: Context, body: Term, index: str, depth: int = 3) -> bool:
    cases = deciding_cases(context, body, index) if depth and not body.has(Kind.SUM) else []
    for case in cases:
        narrower = context.assume(case)
        if not narrower.is_empty() and limit_in_case(narrower, body, index) is None:
            simpler = renormalise(over_range(narrower, index, ONE, None), body)
            if not converges_by_cases(narrower, simpler, index, depth - 1):
                return False
    return bool(cases)


def limit_in_case(context: Context, body: Term, index: str) -> Term | None:
    """The limit of a body that was read under fewer facts, and holds no sum."""
    inside = over_range(context, index, ONE, None)
    try:
        return sequence_limit(context, inside, renormalise(inside, body), index)
    except NoLimit:
        return None


def _by_tails(context: Context, inside: Context, a: Atom, name: str) -> Term | None:
    """For large values of the name, a sum as a growing part and the difference of two tails."""
    body, index = unbind(a, inside.names)
    start, stop = a.open_args
    if eventual_sign(context, stop - start + 1, name, _END) != 1:
        return None
    inside = inside.assume(compare(stop, ">=", start))
    whole = Series(inside, body, index, start)
    if not is_defined(whole.inside, body):
        return None
    if name in split_off(body, index)[1].names:
        whole = whole.starting_at(start + variable(name))
        start, stop = whole.start, stop + variable(name)
    values = []
    separate = name not in split_off(whole.body, index)[1].names
    for part in [whole.body] if separate else whole.body.summands():
        weight, core = split_off(part, index)
        if (
            name in core.names
            or (value := _partial_sum(context, whole.with_body(core), stop)) is None
        ):
            return None
        values.append(weight * value)
    return total(values)


def _partial_sum(context: Context, series: Series, stop: Term) -> Term | None:
    place = series.position
    if series.start.rational is not None and series.start.rational < 1:
        place += 1 - series.start
    growing = ZERO
    for _ in range(_MAX_DEGREE):
        if first := sum_series(series):
            later = sum_series(Series(series.context, series.body, series.index, stop + 1))
            grown = substitute(series.context, growing, series.index, stop + 1)
            if not later:
                return None
            return grown - series.at(series.start, growing) + first.value - later.value
        leading = _leading(context, series)
        if not leading or (degree := leading[0].degree) is None or degree < -1:
            return None
        if series.inside.sign(place) != 1:
            return None
        if degree == -1:
            primitive = leading[1] * functions.ln(series.inside, place)
        else:
            primitive = leading[1] * functions.root(series.inside, place, degree + 1)
            primitive *= 1 / (degree + 1)
        growing += primitive
        step = series.at(series.position + 1, primitive) - primitive
        series = series.with_body(series.body - step)
    return None


def _leading(context: Context, series: Series) -> tuple[Scale, Term] | None:
    return ask(context, series.index, lambda e: e.leading(e.expand(series.body)))

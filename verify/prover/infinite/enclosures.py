"""Enclosing a series or a very long sum: its first terms, and Euler-Maclaurin for the rest."""

from fractions import Fraction
from math import factorial

from verify.exact.balls import Ball, ball, current_precision, exact_integer
from verify.prover.algebra.binders import unbind
from verify.prover.algebra.numeric import NOT_KNOWN, Point
from verify.prover.algebra.substitution import rewrite
from verify.prover.algebra.terms import ONE, ZERO, Atom, Kind, Meaningless, Term, TooLarge, variable
from verify.prover.context import Context
from verify.prover.infinite.convergence import in_groups, is_summable
from verify.prover.infinite.expansions import NoExpansion, bernoulli
from verify.prover.infinite.explicit import ExplicitExpander
from verify.prover.infinite.opened import Series
from verify.prover.infinite.scales import Scale, X

# The order of the expansion, and how many terms are added one by one. The order is odd, since
# Stirling's series has no even terms to bound its remainder by.
_EFFORTS = ((5, 100), (5, 1_000), (7, 6_000))
_CORRECTIONS = 6
_GOOD_BITS = 34


def enclose(context: Context, term: Term) -> Ball:
    """A term without variables, which may hold series and long sums."""
    context = context.only((), frozenset())
    sums = [a for a in term.all_atoms if a.kind in (Kind.SERIES, Kind.SUM)]
    values = {f"?{a.serial}": _enclose_sum(context, a) for a in sums}
    named = dict(zip(sums, map(variable, values), strict=True))
    return Point(values)(rewrite(context, term, named))


def _enclose_sum(context: Context, a: Atom) -> Ball:
    known, key = context.session.memo("enclosures"), (a, current_precision())
    if key not in known:
        ends = [exact_integer(Point({})(end)) for end in a.open_args]
        series = Series(context, *unbind(a, ()), a.args[1])
        if a.kind is Kind.SERIES and (grouped := in_groups(series)):
            series, ends = grouped, [0]
        start, stop = [*ends, None][:2]
        known[key] = NOT_KNOWN if start is None or None in ends else _best(series, start, stop)
    value: Ball = known[key]
    return value


def _best(series: Series, start: int, stop: int | None) -> Ball:
    best, head, done = NOT_KNOWN, ball(0), start
    for order, count in _EFFORTS:
        cut = max(start + count if abs(start) < count else start, count)
        if cut - done > 2 * count:
            continue
        last = cut if stop is None else min(cut, stop + 1)
        tail = ball(0) if stop is not None and stop < cut else _tail(series, order, cut, stop)
        if not tail.is_finite():
            continue
        series.context.session.spend((last - done) * series.body.size // 30)
        head += sum(
            (Point({series.index: ball(k)})(series.body) for k in range(done, last)), ball(0)
        )
        best, done = head + tail, last
        if best.rel_accuracy_bits() > _GOOD_BITS * (1 if current_precision() < 500 else 2):
            break
    return best


def _tail(series: Series, order: int, start: int, stop: int | None) -> Ball:
    expander = ExplicitExpander(series.context, order, series.index, start)
    try:
        value = expander.expand(series.body)
    except (NoExpansion, Meaningless, TooLarge):
        return NOT_KNOWN
    if value.errors or (stop is None and not all(is_summable(expander, s) for s in value.terms)):
        return NOT_KNOWN
    sums = (expander.value(c) * _scale_sum(expander, s, stop) for s, c in value.terms.items())
    return sum(sums, ball(0))


def _scale_sum(expander: ExplicitExpander, scale: Scale, stop: int | None) -> Ball:
    powers, start = dict(scale.powers), expander.start
    p, q = powers.pop(0, ZERO), powers.pop(1, ZERO)
    if powers:
        return (expander.ceiling(scale * X**2) / (start - 1)).union(0)
    beyond = ball(0) if stop is None else _correction({q: ball(1)}, p, stop + 1)[0]
    value, last = _correction({q: ball(1)}, p, start)
    error = ball(0)
    for exponent, c in last.items():
        error -= abs(c) * _primitive(p - 2 * _CORRECTIONS, exponent, start)
    error *= ball(abs(bernoulli(2 * _CORRECTIONS)) / factorial(2 * _CORRECTIONS))
    falls = Point({})(p) < 2 * _CORRECTIONS - 1
    return beyond - value + error.union(-error) if falls else NOT_KNOWN


def _correction(logs: dict[Term, Ball], p: Term, at: int) -> tuple[Ball, dict[Term, Ball]]:
    """Euler-Maclaurin's primitive for x^p * (sum of c ln(x)^q), and its last derivative's logs."""
    number, x = Point({}), ball(at)
    result = sum((c * _primitive(p, q, at) for q, c in logs.items()), ball(0))
    for n in range(1, 2 * _CORRECTIONS + 1):
        value = x ** number(p) * sum((c * x.log() ** number(q) for q, c in logs.items()), ball(0))
        weight = Fraction(-1, 2) if n == 1 else bernoulli(n) / factorial(n)
        result += ball(weight) * value
        derived = {q: c * number(p) for q, c in logs.items()}
        for q, c in logs.items():
            if q:
                derived[q - 1] = derived.get(q - 1, ball(0)) + c * number(q)
        logs, p = derived, p - 1
    return result, logs


def _primitive(p: Term, q: Term, at: int) -> Ball:
    """Of x^p ln(x)^q: the one that vanishes at infinity, if there is one."""
    log, s, t = ball(at).log(), Point({})(p + 1), Point({})(q + 1)
    if p == -ONE:
        return log.log() if q == -ONE else log**t / t
    if q.rational in range(_CORRECTIONS * 2):
        lower = Point({})(q) * _primitive(p, q - 1, at) if q else 0
        return ((s * log).exp() * log ** Point({})(q) - lower) / s
    return -(-s * log).gamma_upper(t) / (-s) ** t if s < 0 else NOT_KNOWN

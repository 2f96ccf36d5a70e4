"""Whether a series converges, by comparison with Bertrand's series 1/(k ln(k)^p) and their kin."""

from verify.prover.algebra.facts import Fact, compare
from verify.prover.algebra.terms import ZERO, Term, total
from verify.prover.infinite.asymptotics import Expander, ask
from verify.prover.infinite.expansions import TooCoarse
from verify.prover.infinite.limits import Infinity, limit
from verify.prover.infinite.opened import Series
from verify.prover.infinite.scales import UNIT, Growth, Scale, X, iterated_log

_DEPTH = 3


def is_summable(growth: Growth, scale: Scale) -> bool:
    for depth in range(_DEPTH):
        scale *= iterated_log(depth)
        if growth.vanishes(scale, faster_than=iterated_log(depth + 1)):
            return True
    return False


def converges_absolutely(series: Series) -> bool:
    def test(expander: Expander) -> bool:
        value = expander.expand(series.body)
        for scale in value.terms:
            if not is_summable(expander, scale):
                series.unmet.extend(_conditions(expander, scale))
                return False
        if not all(is_summable(expander, error) for error in value.errors):
            raise TooCoarse
        return True

    return bool(ask(series.context, series.index, test))


def _conditions(growth: Growth, scale: Scale) -> list[Fact]:
    """What would make the scale summable: the exponent that matters most is low enough."""
    logs = dict((scale * X).logarithm())
    return [compare(logs[size], "<") for size in growth.largest(logs) if logs[size].names]


def in_groups(series: Series) -> Series | None:
    """One period at a time. The terms tend to zero, so both converge or diverge together."""
    parts = series.residues()
    ends = (limit(series.context, part.body, part.index, Infinity(1)) for part in parts)
    if parts and all(end == ZERO for end in ends):
        return parts[0].with_body(total(part.body for part in parts))
    return None


def diverges(series: Series) -> bool:
    """True only if it diverges at every point of the context."""
    parts = series.residues()
    if not parts:
        slowest = (iterated_log(0) * iterated_log(1) * iterated_log(2)) ** -1
        return _stays_above(series, series.body, slowest)
    if any(_stays_above(series, part.body, UNIT) for part in parts):
        return True
    grouped = parts[0].with_body(total(part.body for part in parts))
    return not grouped.residues() and diverges(grouped)


def _stays_above(series: Series, body: Term, least: Scale) -> bool:
    def test(expander: Expander) -> bool:
        return expander.is_bounded(least / expander.dominant(expander.expand(body))[0])

    return bool(ask(series.context, series.index, test))

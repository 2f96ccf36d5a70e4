"""Taylor models: enclosures of a function of one variable that tighten fast as intervals shrink."""

from flint import arb_series

from verify.exact.balls import Ball, ball, series_length, sign
from verify.exact.intervals import Interval
from verify.prover.algebra.numeric import Point
from verify.prover.algebra.terms import Atom, Kind, Rational, Term

ORDER = 8


class _NotAnalytic(Exception):
    """The ball may hold a point where the term has no Taylor series."""


def taylor_range(term: Term, name: str, interval: Interval) -> Interval:
    """The Taylor polynomial at the middle, plus Lagrange's remainder over the whole interval."""
    whole = interval.as_ball()
    try:
        with series_length(ORDER + 1):
            remainder = _Expansion(name, whole).of(term)[ORDER]
            centred = _Expansion(name, whole.mid()).of(term)
    except _NotAnalytic:
        return Interval()
    offset = interval - Interval.of(whole.mid())
    result = Interval.of(remainder) * offset.power(ORDER)
    for degree in range(ORDER):
        result += Interval.of(centred[degree]) * offset.power(degree)
    return result


class _Expansion:
    def __init__(self, name: str, centre: Ball) -> None:
        self.name = name
        self.centre = centre
        self.powers: dict[tuple[Atom, Rational], arb_series] = {}

    def of(self, term: Term) -> arb_series:
        result = arb_series([0])
        for monomial, c in term.parts.items():
            value = arb_series([ball(c)])
            for pair in monomial:
                if pair not in self.powers:
                    self.powers[pair] = self._power(*pair)
                value *= self.powers[pair]
            result += value
        return result

    def _power(self, a: Atom, exponent: Rational) -> arb_series:
        if self.name not in a.names:
            return arb_series([Point({})(a.power(exponent))])
        if a.kind is Kind.EXP:
            return (self.of(a.arg) * ball(exponent)).exp()
        if a.kind is Kind.VARIABLE:
            base = arb_series([self.centre, 1])
        elif a.kind is Kind.LN:
            base = _signed(self.of(a.arg), (1,)).log()
        elif a.kind is Kind.BASE:
            base = self.of(a.arg)
        else:
            raise _NotAnalytic
        if exponent.denominator != 1:
            return (_signed(base, (1,)).log() * ball(exponent)).exp()
        if exponent < 0:
            base = _signed(base, (1, -1)).inv()
        result = arb_series([1])
        for bit in bin(abs(exponent.numerator))[2:]:
            result = result * result * base if bit == "1" else result * result
        return result


def _signed(series: arb_series, allowed: tuple[int, ...]) -> arb_series:
    if sign(series[0]) not in allowed:
        raise _NotAnalytic
    return series

"""Entropy in bits, of laws whose probabilities are fractions or balls."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from verify.exact.balls import Ball, ball, precision
from verify.exact.number import Number
from verify.learning.chances import Chance

BITS = 192

# Decimal's exponents end not far beyond this.
_LEAST_EXPONENT = -(10**17)


def entropy(law: Mapping[str, Chance]) -> Number:
    """The law must be whole: its true probabilities sum to 1."""
    chances = [p for p in law.values() if not (p == 0 if isinstance(p, Fraction) else p.is_zero())]
    if len(chances) == 1:
        return Number.of(0)
    halvings = [p for p in chances if isinstance(p, Fraction) and _is_power_of_half(p)]
    if len(halvings) == len(chances):
        return Number.of(sum(p * (p.denominator.bit_length() - 1) for p in halvings))
    with precision(BITS):
        return nonnegative(entropy_ball(chances))


def entropy_ball(chances: Iterable[Chance]) -> Ball:
    """The entropy of a whole law, at the precision in force."""
    nats = rest = ball(0)
    majority = False
    for p in map(ball, chances):
        if 2 * p > 1:
            majority = True
        else:
            nats += surprise(p)
            rest += p
    if majority:
        # Near 1, only the complement holds the leading digits of a tiny entropy.
        nats += (rest - 1) * (-rest).log1p() if 4 * rest < 3 else surprise(1 - rest)
    return nats / ball(2).log()


def nonnegative(value: Ball) -> Number:
    """The enclosure of a quantity that cannot be negative."""
    if value.abs_upper() < ball(10) ** _LEAST_EXPONENT:
        return Number(None, Decimal(0), Decimal(0 if value.is_zero() else f"1e{_LEAST_EXPONENT}"))
    number = Number.of(value)
    return replace(number, lo=max(number.lo, Decimal(0)))


def _is_power_of_half(p: Fraction) -> bool:
    return p.numerator == 1 and p.denominator.bit_count() == 1


def surprise(p: Ball) -> Ball:
    """p ln(1/p), which rises from 0 to its peak of 1/e at 1/e."""
    if p.is_zero():
        return p
    if p > 0 and (log := p.log()).is_finite():
        return -p * log
    top, peak = p.abs_upper(), ball(-1).exp()
    return ball(0).union(-top * top.log() if top < peak else peak)

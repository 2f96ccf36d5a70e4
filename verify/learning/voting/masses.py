"""Vectors of non-negative numbers in fixed point, with a bound on all that rounding has lost.

Products of integer polynomials are several times as fast as those of ball polynomials. Rounding
is always downward, and what rounds to zero drops out, so a vector is only as long as its bulk.
"""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from operator import mul

from flint import fmpz, fmpz_poly

from verify.exact.balls import Ball, ball

_GUARD_BITS = 20


@dataclass(frozen=True)
class Mass:
    """Lower bounds on the entries from `start` on, which fall short by `lost` units in all.

    The true entries add up to at most 1, which is 2^bits units.
    """

    values: fmpz_poly
    start: int
    lost: int

    @cached_property
    def entries(self) -> list[fmpz]:
        return list(self.values.coeffs())


class Grid:
    """Arithmetic on masses of one precision, of which no entry beyond `last` matters."""

    def __init__(self, bits: int, last: int) -> None:
        self.bits, self.last = bits, last
        self.one = fmpz(1) << bits
        self.unit = Mass(fmpz_poly([self.one]), 0, 0)

    def poisson(self, rate: Ball, cap: int) -> tuple[Mass, Ball]:
        """A mass and a scale whose product is rate^x/x! for x <= cap. The rate is exact."""
        cap = min(cap, self.last)
        mantissa, exponent = map(int, rate.man_exp())
        mode = cap if rate >= cap else int(rate.floor().unique_fmpz())
        up, down = max(exponent, 0), max(-exponent, 0)
        peak, least = 1 << self.bits + _GUARD_BITS, 1 << _GUARD_BITS
        lower, value, x = [], peak, mode
        while x > 0 and value >= least:
            value = (value * x << down >> up) // mantissa
            lower.append(value)
            x -= 1
        upper, value, x = [], peak, mode
        while x < cap and value >= least:
            x += 1
            value = (value * mantissa << up >> down) // x
            upper.append(value)
        values = [*reversed(lower), peak, *upper]
        # Each step away from the mode loses under one unit. Where the values were cut off they
        # had halved in n steps, so by log-concavity the rest is at most 2n times the last.
        n = len(values)
        lost = n * n + 4 * n * (least + n)
        divisor = ((sum(values) + lost) >> self.bits) + 1
        rounded = fmpz_poly(values) // divisor
        scale = rate**mode / Ball.fac_ui(mode) * divisor / least
        return _trimmed(rounded, mode - len(lower), n + lost // divisor + 1), scale

    def with_share(self, mass: Mass, position: int, share: Ball) -> Mass:
        """The mass with its entry at one position multiplied by a share in [0, 1]."""
        index = position - mass.start
        if not 0 <= index < mass.values.length():
            return mass
        low, high = (int(end.floor().unique_fmpz()) for end in _ends(share * mass.values[index]))
        values = fmpz_poly(mass.values)
        values[index] = max(low, 0)
        return Mass(values, mass.start, mass.lost + high - low + 1)

    def times(self, a: Mass, b: Mass) -> Mass:
        if a is self.unit or b is self.unit:
            return b if a is self.unit else a
        start = a.start + b.start
        length = max(0, min(a.values.length() + b.values.length(), self.last - start + 1))
        product = a.values.mul_low(b.values, length) // self.one
        return _trimmed(product, start, a.lost + b.lost + length)

    def power(self, mass: Mass, exponent: int) -> Mass:
        if exponent <= 1:
            return mass if exponent else self.unit
        half = self.power(mass, exponent // 2)
        return self.times(self.times(half, half), self.power(mass, exponent % 2))

    def last_entry(self, a: Mass, b: Mass) -> Ball:
        """An enclosure of the entry at `last` in the product of two masses."""
        index = self.last - a.start - b.start
        first, stop = max(0, index - len(b.entries) + 1), min(len(a.entries), index + 1)
        low = fmpz(0)
        if first < stop:
            facing = reversed(b.entries[index - stop + 1 : index - first + 1])
            low = sum(map(mul, a.entries[first:stop], facing), low)
        lost = ball(a.lost + b.lost) / 2
        return (ball(low) / self.one + Ball(lost, lost)) / self.one


def _ends(value: Ball) -> tuple[Ball, Ball]:
    return value.lower(), value.upper()


def _trimmed(values: fmpz_poly, start: int, lost: int) -> Mass:
    zeros = bisect_left(range(1, values.length()), True, key=lambda n: bool(values.truncate(n)))
    return Mass(values.right_shift(zeros), start + zeros, lost)

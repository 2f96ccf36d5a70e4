"""Expansions whose errors are numbers, and hold from a given point on."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import prod

from verify.exact.balls import Ball, ball
from verify.prover.algebra.numeric import NOT_KNOWN, Point
from verify.prover.algebra.terms import ONE, Atom, Kind, Rational, Term, variable
from verify.prover.context import Context
from verify.prover.infinite.asymptotics import UPWARD, Expander
from verify.prover.infinite.expansions import Expansion, NoExpansion, TooCoarse
from verify.prover.infinite.scales import UNIT, Scale, iterated_log

_SMOOTH = (Kind.VARIABLE, Kind.BASE, Kind.LN)


class ExplicitExpander(Expander):
    """An expansion without O-terms equals its term for every value from `start` on.

    Its errors are noise: variables that stand for functions with values in known balls.
    """

    def __init__(self, context: Context, order: int, name: str, start: int) -> None:
        super().__init__(context, order, name, UPWARD)
        self.start = start
        self._noise: dict[str, Ball] = {}
        self._ceilings: dict[Scale, Ball] = {}

    def value(self, coefficient: Term) -> Ball:
        return Point(self._noise)(coefficient)

    def holds(self, term: Term, operator: str) -> bool:
        return not term.names and super().holds(term, operator)

    def ceiling(self, scale: Scale) -> Ball:
        """An upper bound on the scale from `start` on; not finite if none is found."""
        if scale not in self._ceilings:
            self._ceilings[scale] = ball(1) if scale == UNIT else self._ceiling(scale)
        return self._ceilings[scale]

    def _ceiling(self, scale: Scale) -> Ball:
        logs = dict(scale.logarithm())
        if not self._are_positive(logs):
            return NOT_KNOWN
        (top, *_) = self.largest(logs)
        rate = self.value(logs.pop(top))
        if rate < 0 and all(self.value(c) < 0 for c in logs.values()):
            falling = (self.value(c) * self._floor_of(size) for size, c in logs.items())
            return (rate * self._floor_of(top) + sum(falling, ball(0))).exp().upper()
        for size, c in logs.items():
            rate += self.value(c).max(0) * self._share(size, top)
        return (rate * self._floor_of(top)).exp().upper() if rate < 0 else NOT_KNOWN

    def _are_positive(self, sizes: Iterable[Scale]) -> bool:
        """A deep logarithm tends to infinity, but may still be negative at `start`."""
        return all(self._floor_of(size).is_finite() for size in sizes if size.depth)

    def _floor_of(self, size: Scale) -> Ball:
        """A positive lower bound on an unbounded scale."""
        if size.depth is None:
            return 1 / self.ceiling(size**-1)
        if size.depth == 0:
            return ball(self.start)
        value = self._floor_of(iterated_log(size.depth - 1)).log()
        return value if value > 0 else NOT_KNOWN

    def _share(self, size: Scale, top: Scale) -> Ball:
        if size.depth is None or top.depth is None:
            return self.ceiling(size / top)
        # ln(y)/y is greatest at e, and falls after it.
        ends = (self._floor_of(iterated_log(depth)) for depth in range(top.depth, size.depth))
        return prod((y.log() / y for y in (end.max(Ball.const_e()) for end in ends)), start=ball(1))

    def _range(self, value: Expansion, unit: Scale = UNIT) -> Ball:
        """A ball for value/unit."""
        result = ball(0)
        for scale, c in value.terms.items():
            share = ball(1) if scale == unit else self.ceiling(scale / unit).union(0)
            result += self.value(c) * share
        if value.errors or not result.is_finite():
            raise NoExpansion
        return result

    def _as_noise(self, values: Ball, scale: Scale) -> Expansion:
        name = f"?{len(self._noise)}"
        self._noise[name] = values
        return Expansion({scale: variable(name)})

    def _gather(
        self, products: Iterable[tuple[Scale, Term, Term]], errors: tuple[Scale, ...]
    ) -> Expansion:
        """Whatever is no larger than the largest noise joins it."""
        value = super()._gather(products, errors)
        noisy = self.largest(scale for scale, c in value.terms.items() if c.names)
        if errors or len(noisy) > 1:
            raise NoExpansion
        if not noisy:
            return value
        low = {s: c for s, c in value.terms.items() if self.is_bounded(s / noisy[0])}
        noise = self._as_noise(self._range(Expansion(low), noisy[0]), noisy[0])
        return Expansion({s: c for s, c in value.terms.items() if s not in low} | noise.terms)

    def remainder(self, small: Expansion, coefficient: Callable[[int], Fraction]) -> Expansion:
        """Lagrange's bound for exp, ln(1 + u) and (1 + u)^p; for Stirling, the next term."""
        if not small.terms:
            return small
        (scale, *_) = self.largest(small.scales)
        size = self._range(small, scale).abs_upper()
        reach = size * self.ceiling(scale)
        if not reach < 0.75:
            raise NoExpansion
        # In each case the next derivative is within (1 - reach)^-(order + |p|) of that at 0.
        n = self.order
        slack = (1 - reach) ** -ball(n + abs(coefficient(1)))
        bound = ball(abs(coefficient(n))) * slack * size**n
        return self._as_noise(bound.union(-bound), scale**n)

    def ln(self, value: Expansion) -> Expansion:
        result = super().ln(value)
        if not self._are_positive(result.terms):
            raise NoExpansion
        return result

    def exp(self, value: Expansion) -> Expansion:
        if any(c.names and not self.vanishes(scale) for scale, c in value.terms.items()):
            raise TooCoarse
        return super().exp(value)

    def _atom_power(self, a: Atom, exponent: Rational) -> Expansion:
        if a.kind is Kind.POWER and a.arg == -ONE:
            return self._as_noise(ball(1).union(-1), UNIT)
        if a.kind is Kind.FLOOR:
            below = self._as_noise(ball(-1).union(0), UNIT)
            return self.power(self.add(self.expand(a.arg), below), exponent)
        if a.kind is Kind.ABS:
            value = self.expand(a.arg)
            scale, direction = self.dominant(value)
            if not self._range(value, scale) * direction > 0:
                raise NoExpansion
            return self.power(value.scaled(direction), exponent)
        if a.kind not in _SMOOTH:
            raise NoExpansion
        return super()._atom_power(a, exponent)

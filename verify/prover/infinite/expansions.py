"""Arithmetic on asymptotic expansions that carry a rigorous error term."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import factorial, prod

from flint import fmpq

from verify.prover.algebra import functions
from verify.prover.algebra.factoring import cancel, inverse
from verify.prover.algebra.terms import ONE, ZERO, Kind, Rational, Term, as_term, atom, total
from verify.prover.context import Context
from verify.prover.infinite.scales import UNIT, Growth, Scale


class NoExpansion(Exception):
    """No expansion was found that holds at every point of the context."""


class TooCoarse(NoExpansion):
    """The error hides what is needed, so more terms may help."""


@dataclass(frozen=True)
class Expansion:
    """The sum of coefficient * scale, plus O(each error), for each value of the parameters."""

    terms: dict[Scale, Term]
    errors: tuple[Scale, ...] = ()

    @property
    def scales(self) -> tuple[Scale, ...]:
        return (*self.terms, *self.errors)

    def scaled(self, coefficient: Term | Rational, scale: Scale = UNIT) -> "Expansion":
        if not coefficient:
            return Expansion({})
        terms = {own * scale: cancel(c * coefficient) for own, c in self.terms.items()}
        return Expansion(terms, tuple(error * scale for error in self.errors))

    def without(self, scale: Scale) -> "Expansion":
        return Expansion({s: c for s, c in self.terms.items() if s != scale}, self.errors)


def constant(value: Term | Rational) -> Expansion:
    return Expansion({UNIT: as_term(value)} if value else {})


def big_o(*scales: Scale) -> Expansion:
    return Expansion({}, scales)


def bernoulli(index: int) -> Fraction:
    value = fmpq.bernoulli(index)
    return Fraction(int(value.p), int(value.q))


class Arithmetic(Growth):
    """Each power series that it uses is cut after `order` terms."""

    def __init__(self, context: Context, order: int) -> None:
        super().__init__(context)
        self.order = order
        self._has_equations = any(fact.operator == "=" for fact in context.facts)

    def add(self, *parts: Expansion) -> Expansion:
        errors = self.largest(error for part in parts for error in part.errors)
        pairs = ((s, c, ONE) for part in parts for s, c in part.terms.items())
        return self._gather(pairs, errors)

    def multiply(self, left: Expansion, right: Expansion) -> Expansion:
        self.context.session.spend(1 + len(left.terms) * len(right.terms) // 2)
        errors = self.largest(
            error * scale
            for one, other in ((left, right), (right, left))
            for error in one.errors
            for scale in self.largest(other.scales)
        )
        pairs = ((s * t, a, b) for s, a in left.terms.items() for t, b in right.terms.items())
        return self._gather(pairs, errors)

    def _gather(
        self, products: Iterable[tuple[Scale, Term, Term]], errors: tuple[Scale, ...]
    ) -> Expansion:
        groups: dict[Scale, list[Term]] = {}
        for written, a, b in products:
            scale = self._known_as(written, groups) if self._has_equations else written
            if scale in groups or not any(self.is_bounded(scale / error) for error in errors):
                self.context.session.spend(len(a) * len(b) // 4)
                groups.setdefault(scale, []).append(a if b is ONE else a * b)
        terms = {scale: cancel(total(group)) for scale, group in groups.items()}
        self.context.session.spend(sum(c.size for c in terms.values()) // 8)
        return Expansion({s: c for s, c in terms.items() if c and not self._is_zero(c)}, errors)

    def _is_zero(self, c: Term) -> bool:
        return self._has_equations and self.holds(c, "=")

    def _known_as(self, scale: Scale, others: Iterable[Scale]) -> Scale:
        """The first of the others that the context's equations make equal to it, or itself."""
        same = (s for s in (UNIT, *others) if all(self._is_zero(k) for _, k in (s / scale).powers))
        return next(same, scale)

    def leading(self, value: Expansion) -> tuple[Scale, Term]:
        """The term whose scale outgrows all the others. Its coefficient may vanish."""
        for scale, c in value.terms.items():
            if all(self.vanishes(other / scale) for other in value.without(scale).scales):
                return scale, c
        raise TooCoarse if value.errors and len(value.terms) < 2 else NoExpansion

    def dominant(self, value: Expansion) -> tuple[Scale, int]:
        """(scale, sign) such that sign * value is at last above a positive multiple of scale."""
        for scale in (*self.largest(value.terms), *value.terms):
            if all(self.vanishes(error / scale) for error in value.errors):
                rivals = [c for s, c in value.terms.items() if not self.vanishes(s / scale)]
                sign = self.sign(value.terms[scale])
                if sign and all(self.holds(c * sign, ">=") for c in rivals):
                    return scale, sign
        raise TooCoarse if value.errors and len(value.terms) < 3 else NoExpansion

    def taylor(self, small: Expansion, coefficient: Callable[[int], Fraction]) -> Expansion:
        """A function with this asymptotic power series at 0, of what tends to zero."""
        error = self.remainder(small, coefficient)
        parts, power = [error, constant(coefficient(0))], constant(1)
        for degree in range(1, self.order):
            power = self.add(self.multiply(power, small), error)
            parts.append(power.scaled(coefficient(degree)))
        return self.add(*parts)

    def remainder(self, small: Expansion, coefficient: Callable[[int], Fraction]) -> Expansion:
        """What the power series leaves out. It may be zero, so adding it elsewhere only widens."""
        return big_o(*(scale**self.order for scale in self.largest(small.scales)))

    def _relative(self, value: Expansion, operator: str) -> tuple[Scale, Term, Expansion]:
        """The value as c * scale * (1 + small), where c compares so with zero."""
        scale, c = self.leading(value)
        if not (self.sign(c) if operator == "!=" else None) and not self.holds(c, operator):
            raise NoExpansion
        return scale, c, value.without(scale).scaled(inverse(c), scale**-1)

    def power(self, value: Expansion, exponent: Rational) -> Expansion:
        whole = exponent.denominator == 1
        if whole and 0 < exponent <= 4:
            return value if exponent == 1 else self.multiply(value, self.power(value, exponent - 1))
        try:
            scale, c, small = self._relative(value, "!=" if whole else ">")
        except NoExpansion:
            if exponent < 0:
                raise
            if whole and exponent <= 32:
                return self.multiply(value, self.power(value, exponent - 1))
            return big_o(*(scale**exponent for scale in self.largest(value.scales)))
        series = self.taylor(
            small, lambda n: Fraction(prod(exponent - i for i in range(n)), factorial(n))
        )
        return series.scaled(functions.root(self.context, c, exponent), scale**exponent)

    def ln(self, value: Expansion) -> Expansion:
        scale, c, small = self._relative(value, ">")
        series = self.taylor(small, lambda n: Fraction(-((-1) ** n), n) if n else Fraction(0))
        logs = Expansion(dict(scale.logarithm()))
        return self.add(logs, constant(functions.ln(self.context, c)), series)

    def exp(self, value: Expansion) -> Expansion:
        large = {s: c for s, c in value.terms.items() if self.explodes(s)}
        rest = {s: c for s, c in value.terms.items() if s != UNIT and s not in large}
        small = Expansion(rest, value.errors)
        scale = prod((s.exponential(c) for s, c in large.items()), start=UNIT)
        if all(map(self.vanishes, small.scales)):
            series = self.taylor(small, lambda n: Fraction(1, factorial(n)))
            return series.scaled(functions.exp(value.terms.get(UNIT, ZERO)), scale)
        if all(map(self.is_bounded, small.scales)):
            return big_o(scale)
        size, c = self.leading(value)
        if size in large and self.holds(-c, ">"):
            return big_o(size.exponential(c * Fraction(1, 2)))
        raise TooCoarse

    def tends_up(self, value: Expansion) -> bool:
        scale, sign = self.dominant(value)
        return sign > 0 and self.explodes(scale)

    def ln_factorial(self, value: Expansion) -> Expansion:
        """Stirling's series for ln Γ(value + 1)."""
        if not self.tends_up(value):
            raise NoExpansion
        two_pi = functions.ln(self.context, atom(Kind.PI).term * 2)
        return self.add(
            self.multiply(self.add(value, constant(Fraction(1, 2))), self.ln(value)),
            value.scaled(-1),
            constant(two_pi * Fraction(1, 2)),
            self.taylor(self.power(value, -1), _stirling_coefficient),
        )


def _stirling_coefficient(degree: int) -> Fraction:
    return bernoulli(degree + 1) / (degree * (degree + 1)) if degree else Fraction(0)

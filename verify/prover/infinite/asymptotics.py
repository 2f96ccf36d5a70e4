"""The asymptotic expansion of a term, as one of its variables approaches a point."""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import TypeVar

from verify.prover.algebra import functions
from verify.prover.algebra.binders import unbind
from verify.prover.algebra.terms import (
    ONE,
    ZERO,
    Atom,
    Kind,
    Meaningless,
    Monomial,
    Rational,
    Term,
    TooLarge,
    monomial_term,
)
from verify.prover.context import Context
from verify.prover.infinite.expansions import (
    Arithmetic,
    Expansion,
    NoExpansion,
    TooCoarse,
    big_o,
    constant,
)
from verify.prover.infinite.scales import UNIT, X

T = TypeVar("T")

UPWARD = Expansion({X: ONE})
_ORDERS = (2, 4, 7, 12)


class Expander(Arithmetic):
    """Expands terms that are defined all along the end of the path that the variable takes."""

    def __init__(self, context: Context, order: int, name: str, path: Expansion) -> None:
        super().__init__(context, order)
        self.name = name
        self.path = path
        self._terms: dict[Term, Expansion] = {}
        self._powers: dict[tuple[Atom, Rational], Expansion] = {}

    def expand(self, term: Term) -> Expansion:
        if term not in self._terms:
            groups: dict[Monomial, dict[Monomial, Fraction]] = {}
            for monomial, c in term.parts.items():
                moving = tuple(pair for pair in monomial if self.name in pair[0].names)
                fixed = tuple(pair for pair in monomial if pair not in moving)
                groups.setdefault(moving, {})[fixed] = c
            parts = [self._monomial(m).scaled(Term(weight)) for m, weight in groups.items()]
            value = self.add(*parts)
            if value.errors and not value.terms and len(parts) > 1:
                value = self._by_factors(term) or value
            self._terms[term] = value
        return self._terms[term]

    def _by_factors(self, term: Term) -> Expansion | None:
        """The error of a common factor would hide what is left when the others cancel."""
        common = set.intersection(*(set(monomial) for monomial in term.parts))
        if not any(self.name in a.names for a, _ in common):
            return None
        rest = {tuple(pair for pair in m if pair not in common): c for m, c in term.parts.items()}
        return self.multiply(self.expand(monomial_term(common)), self.expand(Term(rest)))

    def _monomial(self, monomial: Monomial) -> Expansion:
        # Exponents are added first, since their large parts may cancel.
        logs, factors = [], []
        for a, k in monomial:
            if (log := self._logarithm(a)) is not None:
                logs.append(log.scaled(k))
                continue
            if (a, k) not in self._powers:
                self._powers[a, k] = self._atom_power(a, k)
            factors.append(self._powers[a, k])
        factors += [self.exp(self.add(*logs))] if logs else []
        return reduce(self.multiply, factors) if factors else constant(1)

    def _logarithm(self, a: Atom) -> Expansion | None:
        match a.kind:
            case Kind.EXP:
                return self.expand(a.arg)
            case Kind.FACTORIAL:
                return self._ln_factorial(a.arg)
            case Kind.BINOMIAL:
                top, bottom = a.args
                below = self.add(self._ln_factorial(bottom), self._ln_factorial(top - bottom))
                return self.add(self._ln_factorial(top), below.scaled(-1))
            case Kind.POWER if self.name in a.arg.names or self.holds(a.arg, ">"):
                base = self.expand(a.arg)
                if self.dominant(base)[1] > 0:
                    return self.multiply(self.expand(a.args[1]), self.ln(base))
        return None

    def _ln_factorial(self, term: Term) -> Expansion:
        if self.name in term.names:
            return self.ln_factorial(self.expand(term))
        if not functions.is_integer(self.context, term) or not self.holds(term, ">="):
            raise NoExpansion
        return constant(functions.ln(self.context, functions.factorial(term)))

    def _atom_power(self, a: Atom, exponent: Rational) -> Expansion:
        match a.kind:
            case Kind.VARIABLE:
                value = self.path
            case Kind.BASE:
                value = self.expand(a.arg)
            case Kind.LN:
                direct = self._logarithm(inner) if (inner := a.arg.as_atom) else None
                value = direct or self.ln(self.expand(a.arg))
            case Kind.ABS:
                value = self._absolute(self.expand(a.arg))
            case Kind.FLOOR:
                value = self._floor(self.expand(a.arg))
            case Kind.POWER if a.arg == -ONE:
                return big_o(UNIT)
            case Kind.POWER:
                value = self._unsigned_power(*a.args)
            case Kind.SERIES if self.name not in a.arg.names:
                value = self._tail(*unbind(a, self.context.names), self.expand(a.args[1]))
            case _:
                raise NoExpansion
        return self.power(value, exponent)

    def _tail(self, body: Term, index: str, start: Expansion) -> Expansion:
        """A series from a start that grows, by the integral of its leading power."""
        if not self.tends_up(start):
            raise NoExpansion
        value = Expander(self.context, self.order, index, UPWARD).expand(body)
        parts = []
        for scale in value.scales:
            degree = scale.degree
            if degree is None:
                bounds = (Fraction(-n, 4) for n in range(4 * self.order + 4, 4, -1))
                degree = next((p for p in bounds if self.is_bounded(scale / X**p)), Fraction(0))
            if degree >= -1:
                raise NoExpansion
            integral = self.power(start, degree + 1)
            if scale.degree is not None and scale in value.terms:
                parts.append(integral.scaled(value.terms[scale] * (-1 / (degree + 1))))
                integral = self.power(start, degree)
            parts.append(big_o(*integral.scales))
        return self.add(*parts)

    def _absolute(self, value: Expansion) -> Expansion:
        try:
            return value.scaled(self.dominant(value)[1])
        except NoExpansion:
            if not value.terms:
                return value
        scale = self.largest(value.terms)[0]
        size = Expansion({scale: functions.absolute(self.context, value.terms[scale])})
        return self.add(size, big_o(*value.without(scale).scales))

    def _floor(self, value: Expansion) -> Expansion:
        rest = value.without(UNIT)
        if all(map(self.vanishes, rest.scales)):
            end = value.terms.get(UNIT, ZERO)
            below = functions.floor(self.context, end)
            if not rest.scales or self.holds(end - below, ">") or self.dominant(rest)[1] > 0:
                return constant(below)
            return constant(-functions.floor(self.context, -end) - 1)
        return self.add(value, big_o(UNIT))

    def _unsigned_power(self, base: Term, exponent: Term) -> Expansion:
        """A bound on a power whose base may be negative or zero."""
        count = self.expand(exponent)
        if self.name in base.names:
            size = self.ln(self._absolute(self.expand(base)))
        elif self.name in exponent.names and self.tends_up(count):
            above = functions.absolute(self.context, base) + 1
            if self.holds(1 - base, ">=") and self.holds(1 + base, ">="):
                above *= Fraction(1, 2)
            size = constant(functions.ln(self.context, above))
        else:
            raise NoExpansion
        return big_o(*self.exp(self.multiply(count, size)).scales)


def ask(
    context: Context, name: str, question: Callable[[Expander], T], path: Expansion = UPWARD
) -> T | None:
    """The answer from the shortest expansions that give one."""
    for order in _ORDERS:
        try:
            return question(Expander(context, order, name, path))
        except TooCoarse:
            continue
        except (NoExpansion, Meaningless, TooLarge):
            break
    return None

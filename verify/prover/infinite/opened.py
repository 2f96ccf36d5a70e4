"""A series opened for work."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from math import lcm

from verify.prover.algebra.binders import bind, unbind
from verify.prover.algebra.factoring import factor, multiply_out
from verify.prover.algebra.facts import Fact
from verify.prover.algebra.substitution import over_range, substitute
from verify.prover.algebra.terms import ONE, ZERO, Atom, Kind, Rational, Term, variable
from verify.prover.context import Context

_MAX_PERIOD = 24


@dataclass(frozen=True)
class Series:
    """The body is defined at every integer from `start` on. The context is free of the index."""

    context: Context
    body: Term
    index: str
    start: Term
    unmet: list[Fact] = field(default_factory=list)  # Conditions of convergence that failed.

    @staticmethod
    def of(context: Context, a: Atom, taken: Iterable[str] = ()) -> Series:
        return Series(context, *unbind(a, [*context.names, *taken]), a.args[1])

    @property
    def position(self) -> Term:
        return variable(self.index)

    @property
    def inside(self) -> Context:
        return over_range(self.context, self.index, self.start, None)

    @property
    def term(self) -> Term:
        """The caller vouches that it converges."""
        return bind(Kind.SERIES, self.body, self.index, self.start) if self.body else ZERO

    def at(self, value: Term | Rational, term: Term | None = None) -> Term:
        context = self.inside if isinstance(value, Term) and value.names else self.context
        return substitute(context, self.body if term is None else term, self.index, value)

    def with_body(self, body: Term) -> Series:
        return replace(self, body=body)

    def starting_at(self, start: Term) -> Series:
        """The same terms, numbered from another integer."""
        moved = replace(self, start=start)
        return moved.with_body(moved.at(self.position + self.start - start))

    def residues(self) -> list[Series]:
        """Subseries from 0 in which floors and signs no longer turn; none if nothing does."""
        floors, signs = 1, 1
        for a in (a for a in self.body.all_atoms if self.index in a.names):
            steps = (c.denominator for m, c in a.args[-1].parts.items() if m) if a.args else ()
            if a.kind is Kind.FLOOR:
                floors = lcm(floors, *steps)
            elif a.kind is Kind.POWER and a.arg == -ONE:
                signs = lcm(signs, 2 * lcm(*steps))
        if not 1 < (period := floors * signs) <= _MAX_PERIOD:
            return []
        moved = replace(self, start=ZERO)
        first = self.position * period + self.start
        return [moved.with_body(moved.at(first + i)) for i in range(period)]

    def shows(self, *conditions: Fact) -> bool:
        """Prove conditions on the parameters, and note the first that fails."""
        session = self.context.session
        for condition in conditions:
            proof = None
            with session.allow(session.remaining / 2):
                proof = self.context.prove(condition)
            if not proof:
                self.unmet.append(condition)
                return False
        return True


def split_off(term: Term, name: str) -> tuple[Term, Term]:
    """Two factors: one free of the name, and the rest. Both are defined where the term is."""
    factored = factor(term)
    free = [pair for pair in factored.factors if name not in pair[0].names]
    if not any(base.names for base, _ in free):
        return ONE, term
    rest = multiply_out([pair for pair in factored.factors if pair not in free])
    return multiply_out(free), rest * factored.coefficient

"""Putting terms for variables or atoms, and bringing the result back to normal form."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from verify.prover.algebra import functions
from verify.prover.algebra.binders import bind, unbind
from verify.prover.algebra.factoring import cancel
from verify.prover.algebra.facts import compare
from verify.prover.algebra.terms import (
    BINDERS,
    ZERO,
    Atom,
    Kind,
    Rational,
    Term,
    as_term,
    atom,
    product,
    total,
    variable,
)

if TYPE_CHECKING:
    from verify.prover.context import Context

MAX_WRITTEN_OUT = 100


def substitute(context: Context, term: Term, name: str, value: Term | Rational) -> Term:
    """The caller vouches that the term is defined at that value; see `limits.value_at`."""
    return rewrite(context, term, {atom(Kind.VARIABLE, name=name): as_term(value)})


def rewrite(context: Context, term: Term, values: Mapping[Atom, Term]) -> Term:
    """Replace atoms, all at once. The caller vouches that the result is defined."""
    return _Rewriter(context, values, everything=False).term(term)


def renormalise(context: Context, term: Term) -> Term:
    """The same term, simplified by the signs that this context knows."""
    return _Rewriter(context, {}, everything=True).term(term)


def over_range(context: Context, index: str, start: Term | None, stop: Term | None) -> Context:
    """The context inside a sum. The index must be a name that the context does not use."""
    position = variable(index)
    facts = [compare(position, ">=", start)] if start is not None else []
    facts += [compare(position, "<=", stop)] if stop is not None else []
    return context.with_integer(index).assume(*facts)


def finite_sum(context: Context, body: Term, index: str, start: Term, stop: Term) -> Term:
    count = (stop - start + 1).rational
    if count is not None and count <= MAX_WRITTEN_OUT:
        return total(substitute(context, body, index, start + i) for i in range(int(count)))
    if not body or context.implies(compare(stop, "<", start)):
        return ZERO
    return bind(Kind.SUM, body, index, start, stop)


class _Rewriter:
    def __init__(self, context: Context, values: Mapping[Atom, Term], everything: bool) -> None:
        self.context = context
        self.values = values
        self.everything = everything
        self.rebuilt: dict[Atom, Term | None] = dict(values)

    def term(self, term: Term) -> Term:
        changed = {a: new for a in term.atoms if (new := self._atom(a)) is not None}
        if not changed:
            return term
        powers: dict[tuple[Atom, Rational], Term] = {}
        summands = []
        for monomial, c in term.parts.items():
            for a, k in monomial:
                if a in changed and (a, k) not in powers:
                    if a.kind is Kind.EXP and a not in self.values:
                        powers[a, k] = functions.exp(changed[a] * k)
                    else:
                        powers[a, k] = functions.root(self.context, changed[a], k)
            kept = Term({tuple(pair for pair in monomial if pair not in powers): c})
            summands.append(product([kept, *(powers[p] for p in monomial if p in powers)]))
        return cancel(total(summands))

    def _atom(self, a: Atom) -> Term | None:
        """The atom's new value, or for an exponential its new argument. None if unchanged."""
        if a not in self.rebuilt:
            self.rebuilt[a] = self._binder(a) if a.kind in BINDERS else self._function(a)
        return self.rebuilt[a]

    def _function(self, a: Atom) -> Term | None:
        args = tuple(map(self.term, a.args))
        if args == a.args and not (self.everything and a.names and args):
            return None
        match a.kind:
            case Kind.EXP | Kind.BASE:
                return args[0]
            case Kind.LN:
                return functions.ln(self.context, *args)
            case Kind.ABS:
                return functions.absolute(self.context, *args)
            case Kind.FLOOR:
                return functions.floor(self.context, *args)
            case Kind.POWER:
                return functions.power(self.context, *args)
            case Kind.FACTORIAL:
                return functions.factorial(*args)
            case Kind.BINOMIAL:
                return functions.binomial_in(self.context, *args)
        return atom(a.kind, *args, name=a.name).term

    def _binder(self, a: Atom) -> Term | None:
        if not self.everything and not any(old.names <= a.names for old in self.values):
            return None
        mentioned = (name for old, new in self.values.items() for name in old.names | new.names)
        body, index = unbind(a, [*self.context.names, *mentioned])
        ends = [self.term(end) for end in a.open_args]
        if a.kind is Kind.SUM and self.context.implies(compare(ends[1], "<", ends[0])):
            return ZERO
        start, stop = [*ends, None, None][:2]
        inside = over_range(self.context, index, start, stop)
        body = _Rewriter(inside, self.values, self.everything).term(body)
        if a.kind is Kind.SUM:
            return finite_sum(self.context, body, index, *ends)
        return bind(a.kind, body, index, *ends)

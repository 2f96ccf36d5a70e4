"""Solving for one variable: the point at which a term changes sign, and a variable's bounds."""

from dataclasses import dataclass
from fractions import Fraction

from verify.prover.algebra import functions
from verify.prover.algebra.factoring import divide
from verify.prover.algebra.facts import Fact
from verify.prover.algebra.terms import ZERO, Kind, Term
from verify.prover.context import Context
from verify.prover.forms import logarithmic_form
from verify.prover.signs import strip


@dataclass(frozen=True)
class Crossing:
    """On the context, the term has the sign of direction * (variable - root)."""

    root: Term
    direction: int


def solve(context: Context, term: Term, name: str, depth: int = 0) -> Crossing | None:
    if form := term.linear_in(name):
        direction = context.sign(form[0])
        return Crossing(divide(-form[1], form[0]), direction) if direction else None
    if depth > 4 or name not in term.names:
        return None
    simpler = strip(context, term)
    if not simpler.linear_in(name):
        peeled = _peel(context, simpler, name) or logarithmic_form(context, simpler)
        if peeled is None:
            return None
        simpler = peeled
    return solve(context, simpler, name, depth + 1)


def _peel(context: Context, term: Term, name: str) -> Term | None:
    """A term of the same sign, with the function around the variable undone."""
    carriers = [a for a in term.atoms if name in a.names]
    if len(carriers) != 1:
        return None
    carrier = carriers[0]
    powers = term.collect(carrier)
    rest = powers.pop(0, ZERO)
    if len(powers) != 1:
        return None
    ((exponent, weight),) = powers.items()
    if not (direction := context.sign(weight)):
        return None
    level = divide(-rest, weight)
    if carrier.kind is Kind.EXP:
        if context.implies(Fact(level, ">")):
            return (carrier.arg * exponent - functions.ln(context, level)) * direction
    elif exponent == 1:
        if carrier.kind is Kind.LN:
            return (carrier.arg - functions.exp(level)) * direction
    elif exponent > 0 and all(context.implies(Fact(t, ">=")) for t in (carrier.term, level)):
        return (carrier.term - functions.root(context, level, Fraction(1) / exponent)) * direction
    return None

"""Infinite sums and limits of sequences: whether they converge, and to what."""

from dataclasses import dataclass

from verify.prover.algebra import functions
from verify.prover.algebra.factoring import divide, integer_power
from verify.prover.algebra.facts import compare
from verify.prover.algebra.substitution import substitute
from verify.prover.algebra.terms import ZERO, Kind, Term, total, variable
from verify.prover.context import Context
from verify.prover.proof import Proof


@dataclass(frozen=True)
class Convergent:
    value: Term
    proof: Proof


def sum_series(context: Context, body: Term, index: str, start: Term) -> Convergent | None:
    """Polynomials times powers r^index with r < 1, by finite differences."""
    values = []
    for summand in body.summands():
        ((monomial, _),) = summand.parts.items()
        exponent = total(a.arg * k for a, k in monomial if a.kind is Kind.EXP and index in a.names)
        if not (form := exponent.linear_in(index)) or not context.prove(compare(form[0], "<")):
            return None
        ratio = functions.exp(form[0])
        weight = summand * functions.exp(-form[0] * variable(index))
        powers = weight.collect(variable(index).atoms[0])
        if any(k < 0 or k.denominator != 1 or index in t.names for k, t in powers.items()):
            return None
        for order in range(int(max(powers)) + 1):
            first = substitute(context, weight, index, start) * functions.exp(form[0] * start)
            top, bottom = integer_power(ratio, order), integer_power(1 - ratio, order + 1)
            values.append(divide(first * top, bottom))
            weight = substitute(context, weight, index, variable(index) + 1) - weight
    return Convergent(
        total(values) or ZERO, Proof(None, ["a geometric series and its derivatives"])
    )

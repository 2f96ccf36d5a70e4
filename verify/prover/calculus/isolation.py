"""Rescaling a function so that its derivative is simpler: a logarithm or a summand drops out."""

from collections.abc import Callable, Iterator

from verify.prover.algebra import functions
from verify.prover.algebra.derivatives import derivative, is_elementary
from verify.prover.algebra.factoring import factor, multiply_out
from verify.prover.algebra.terms import ONE, Kind, Rational, Term
from verify.prover.context import Context
from verify.prover.forms import exponential_groups

# The strict sign of a term on the interval in question, if it can be shown.
Signer = Callable[[Term], int | None]

_MAX_SIZE = 1_500

Difficulty = tuple[int, ...]


def difficulty(term: Term, name: str) -> Difficulty:
    """How far the sign of a term is from being algebraic in one variable."""
    logs = exponentials = roots = size = 0
    for base, _ in factor(term).factors:
        if name in base.names and len(base) > 1:
            inner = [a for a in base.all_atoms if name in a.names]
            powers = (max(base.collect(a)) or 1 for a in inner if a.kind is Kind.LN)
            logs += int(sum(powers))
            exponentials += len(exponential_groups(base, name)) - 1
            roots += sum(a.kind is Kind.BASE for a in inner)
            size += base.size
    return logs + exponentials, roots, size


def rescalings(context: Context, term: Term, name: str, signer: Signer) -> Iterator[Term]:
    """Terms with the same sign at each point of the interval, the most promising first."""
    options: dict[Term, tuple[Difficulty, Callable[[], Term | None]]] = {}
    for divisor in _divisors(term, name):
        bases = [(base, k) for base, k in factor(divisor).factors if name in base.names]
        scaled = term * multiply_out([(base, -k) for base, k in bases])
        context.session.spend(5 + scaled.size // 2)
        if scaled not in options and scaled.size <= _MAX_SIZE:
            score = difficulty(derivative(scaled, name), name)
            options[scaled] = (score, _when_signed(scaled, bases, signer))
    groups = exponential_groups(term, name)
    if len(groups) == 2:
        # Its derivative is the same whichever way the signs turn out.
        first, second = groups
        slope = derivative(first, name) * second - derivative(second, name) * first
        score = (*difficulty(slope, name)[:2], 0)
        options[first] = (score, lambda: _logarithms(context, first, second, signer))
    for _, build in sorted(options.values(), key=lambda option: option[0]):
        if (result := build()) is not None and is_elementary(result, name):
            yield result


def _divisors(term: Term, name: str) -> Iterator[Term]:
    yield ONE
    carriers = [a for a in reversed(term.atoms) if name in a.names]
    exponential = any(a.kind is Kind.EXP for a in carriers)
    for a in carriers:
        if a.kind is Kind.LN or (a.kind is Kind.VARIABLE and exponential):
            powers = term.collect(a)
            yield powers[max(powers)]
        elif a.kind is Kind.BASE:
            yield from (part * a.power(k) for k, part in term.collect(a).items())
    groups = exponential_groups(term, name)
    for group in groups[-3:] if len(groups) > 1 else ():
        yield group
        yield multiply_out([pair for pair in factor(group).factors if len(pair[0]) == 1])


def _when_signed(
    scaled: Term, bases: list[tuple[Term, Rational]], signer: Signer
) -> Callable[[], Term | None]:
    def build() -> Term | None:
        direction = 1
        for base, exponent in bases:
            if not (sign := signer(base)):
                return None
            direction *= sign ** (exponent.numerator % 2)
        return scaled * direction

    return build


def _logarithms(context: Context, first: Term, second: Term, signer: Signer) -> Term | None:
    direction = signer(first)
    if not direction or signer(second) != -direction:
        return None
    logs = functions.ln(context, first * direction) - functions.ln(context, second * -direction)
    return logs * direction

"""The signs of a function along an interval, from those of its derivative and its ends.

"Pattern (s, k)" means that the interval splits into k + 1 pieces, some perhaps empty, on which the
function has the weak signs s, -s, s, … in turn. If the derivative has pattern (s, k), the function
crosses zero at most once on each piece, so it has pattern (-s, k + 1). A value of the right sign at
an end rules out the crossing next to it. Monotonicity and concavity are the cases k = 0 and k = 1.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice, product

from verify.prover.algebra.derivatives import derivative
from verify.prover.algebra.factoring import factor, is_zero
from verify.prover.algebra.facts import Fact
from verify.prover.algebra.substitution import substitute
from verify.prover.algebra.terms import ONE, Term, as_term
from verify.prover.calculus.isolation import rescalings
from verify.prover.calculus.segment import Segment, Words, fits
from verify.prover.infinite.limits import Infinity
from verify.prover.proof import Proof, Reason

MAX_CHANGES = 3
_FORMS = 3
_MAX_DERIVATIVES = 6


@dataclass(frozen=True)
class Plan:
    """The pattern to show for the derivative, and the signs to show at the ends."""

    first: int
    changes: int
    ends: tuple[tuple[int, int], ...]  # (side, sign)


def plans(slope: Words, first: int, changes: int) -> Iterator[Plan]:
    """The ways to get a pattern from the simplest pattern that the derivative seems to have."""
    for turns in range(min(changes + 1, MAX_CHANGES) + 1):
        starts = [start for start in (1, -1) if fits(slope, start, turns)]
        for start in starts:
            enough: list[set[tuple[int, int]]] = []
            for left, right in product((False, True), repeat=2):
                leading = start if left else -start
                ends = {(-1, start)} if left else set()
                ends |= {(1, -start * (-1) ** turns)} if right else set()
                meets = turns + 1 - left - right + (leading != first) <= changes
                if meets and len(ends) <= turns + 1 and not any(e <= ends for e in enough):
                    enough.append(ends)
                    yield Plan(start, turns, tuple(sorted(ends)))
        if starts:
            return


def signed_forms(segment: Segment, term: Term) -> Iterator[Term]:
    inside = segment.inside

    def signer(part: Term) -> int | None:
        seen = {sign for word in segment.words(part) for sign in word}
        if len(seen) == 1:
            with inside.session.allow(inside.session.remaining / 4):
                return min(seen) if inside.prove(Fact(part * min(seen), ">")) else None
        return None

    return islice(rescalings(inside, term, segment.name, signer), _FORMS)


def follow(segment: Segment, term: Term, plan: Plan, depth: int = 0) -> Proof | None:
    if not segment.is_smooth(term):
        return None
    parts = []
    for side, sign in plan.ends:
        if not (at_end := _end_sign(segment, term, side, sign)):
            return None
        parts.append(at_end)
    slope = derivative(term, segment.name)
    if not (shape := _pattern(segment, slope, plan.first, plan.changes, depth + 1)):
        return None
    moves = [("rises", "falls")[(plan.first < 0) ^ (i % 2)] for i in range(plan.changes + 1)]
    reason = [*segment.description(), ", ", term, f" {', then '.join(moves)}"]
    return Proof(
        None, reason, [*parts, replace(shape, reason=["for its derivative, ", *shape.reason])]
    )


def _pattern(segment: Segment, term: Term, first: int, changes: int, depth: int) -> Proof | None:
    if changes == 0:
        return segment.inside.prove(Fact(term * first, ">="))
    session = segment.outer.session
    if depth > _MAX_DERIVATIVES:
        return None
    signs = ", then ".join((">= 0", "<= 0")[(first < 0) ^ (i % 2)] for i in range(changes + 1))
    for form in signed_forms(segment, _without_squares(segment, term)):
        for plan in plans(segment.words(derivative(form, segment.name)), first, changes):
            with session.allow(session.remaining * 0.6):
                if proof := follow(segment, form, plan, depth):
                    return Proof(None, [term, f" is {signs}"], [proof])
    return None


def _without_squares(segment: Segment, term: Term) -> Term:
    """A term whose weak signs are also those of this one."""
    factored = factor(term)
    result = as_term(factored.coefficient)
    for base, k in factored.factors:
        weak = 1 if k.denominator != 1 or k % 2 == 0 else segment.inside.weak_sign(base)
        result = result * weak if weak else result * base
    return result


def _end_sign(segment: Segment, term: Term, side: int, sign: int) -> Proof | None:
    value, end = segment.limit(term, side), segment.end(side)
    where: Reason = ["as ", segment.x, " -> ", _written(end), ", it tends to "]
    if isinstance(value, Infinity):
        return Proof(None, [*where, _written(value)]) if value.sign == sign else None
    if value is None or not (proof := segment.parameters.prove(Fact(value * sign, ">="))):
        return None
    return Proof(None, [*where, value], [] if value.rational is not None else [proof])


def _written(value: Term | Infinity) -> Term | str:
    return value if isinstance(value, Term) else "oo" if value.sign > 0 else "-oo"


def somewhere_nonzero(segment: Segment, term: Term) -> Proof | None:
    """That a smooth term is not zero all along the interval, whatever the other variables are.

    Being analytic, it is then strictly monotone on each piece where it is monotone.
    """
    parameters, session = segment.parameters, segment.outer.session
    current = term
    for _ in range(3):
        if not is_zero(current) and all(
            _isolated_zeros(segment, base) for base, _ in factor(current).factors
        ):
            return Proof(None, ["it is analytic and not identically zero"])
        current = derivative(current, segment.name)
    low, high = segment.end(-1), segment.end(1)
    if isinstance(low, Term):
        middle = low + (high - low) * Fraction(1, 2) if isinstance(high, Term) else low + 1
    else:
        middle = high - 1 if isinstance(high, Term) else ONE
    values = [segment.limit(term, side) for side in (-1, 1)]
    for value in (*values, substitute(parameters, term, segment.name, middle)):
        if isinstance(value, Infinity):
            return Proof(None, ["it is analytic and unbounded"])
        if value:
            with session.allow(session.remaining / 2):
                if proof := parameters.prove(Fact(value, "!=")):
                    return Proof(None, ["it is analytic and not identically zero"], [proof])
    return None


def _isolated_zeros(segment: Segment, base: Term) -> bool:
    form = base.linear_in(segment.name)
    return bool(segment.inside.sign(form[0] if form else base))

"""Points at which to split an interval: where a function touches zero, or turns.

Any defined point is a sound place to split, so these are found by guessing and by numbers.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, pairwise

from verify.exact.balls import Ball, ball, endpoints, sign
from verify.prover.algebra import functions
from verify.prover.algebra.derivatives import derivative
from verify.prover.algebra.factoring import factor, inverse
from verify.prover.algebra.facts import domain
from verify.prover.algebra.numeric import Point
from verify.prover.algebra.terms import ONE, Kind, Meaningless, Term, as_term, variable
from verify.prover.bounds import solve
from verify.prover.calculus.segment import Segment
from verify.prover.forms import exponential_groups

_MAX_SIZE = 300


def zeros(segment: Segment, term: Term) -> Iterator[Term]:
    """Points inside the interval at which the term seems to vanish."""
    return _touching(
        segment, term, chain(_guesses(segment, term), _from_derivatives(segment, term))
    )


def _touching(segment: Segment, term: Term, candidates: Iterator[Term]) -> Iterator[Term]:
    return (at for at in _usable(segment, candidates) if _vanishes(segment, term, at))


def turning_points(segment: Segment, term: Term) -> Iterator[Term]:
    slope = derivative(term, segment.name)
    yield from _usable(segment, _roots(segment, slope))
    yield from _touching(segment, slope, _guesses(segment, slope))


def singular_points(segment: Segment, term: Term) -> Iterator[Term]:
    """Where a divisor or the coefficient of a transcendental part changes sign."""
    parts = [need.term for need in domain(term, smooth=True)]
    for a in term.atoms:
        if a.kind in (Kind.LN, Kind.EXP) and segment.name in a.names:
            parts += term.collect(a).values()
    return _usable(segment, (root for part in parts for root in _roots(segment, part)))


def _roots(segment: Segment, term: Term) -> Iterator[Term]:
    for base, _ in factor(term).factors if term.size < _MAX_SIZE else ():
        carriers = sum(segment.name in a.names for a in base.atoms)
        solvable = base.size < _MAX_SIZE and (carriers == 1 or len(exponential_groups(base)) == 2)
        crosses = carriers and solvable and any(len(w) > 1 for w in segment.words(base))
        if crosses and (crossing := solve(segment.inside, base, segment.name)):
            yield crossing.root


def _guesses(segment: Segment, term: Term) -> Iterator[Term]:
    yield from (as_term(Fraction(halves, 2)) for halves in (0, 2, 1, -2, 4))
    for name in sorted(term.names - {segment.name}):
        other = variable(name)
        yield from (other, 1 - other, -other, inverse(other))
    for a in term.all_atoms:
        if a.kind is Kind.LN and segment.name in a.names:
            yield from _roots(segment, a.arg - 1)
    yield from (functions.exp(ONE), functions.exp(-ONE))
    if term.names == {segment.name}:
        yield from _rational_minima(segment, term)


def _from_derivatives(segment: Segment, term: Term) -> Iterator[Term]:
    """Their roots, and the mirror images of the ends in those roots."""
    ends = [end.value for end in (segment.low, segment.high) if end]
    for _ in range(3):
        if term.size > _MAX_SIZE:
            return
        term = derivative(term, segment.name)
        for root in _roots(segment, term):
            yield from (root, *(root * 2 - end for end in ends))


def _rational_minima(segment: Segment, term: Term) -> Iterator[Term]:
    slope = derivative(term, segment.name)
    for line in segment.lines:
        for left, right in pairwise(line):
            if (left.sign(slope), right.sign(slope)) == (-1, 1):
                segment.outer.session.spend(slope.size)
                low, high = left.values[segment.name], right.values[segment.name]
                for _ in range(60):
                    middle = ((low + high) / 2).mid()
                    falling = left.moved(segment.name, middle).sign(slope) == -1
                    low, high = (middle, high) if falling else (low, middle)
                if ends := endpoints(low):
                    yield as_term(ends[0].limit_denominator(10**5))


def _usable(segment: Segment, candidates: Iterator[Term]) -> Iterator[Term]:
    seen = set()
    with suppress(Meaningless):
        for at in candidates:
            fresh = at not in seen and any(_inside(segment, at))
            if fresh and all(map(segment.parameters.implies, domain(at))):
                yield at
            seen.add(at)


def _inside(segment: Segment, at: Term) -> Iterator[Point]:
    for line in segment.lines:
        start, value = line[0], line[0](at)
        above = not segment.low or sign(value - start(segment.low.value)) == 1
        below = not segment.high or sign(start(segment.high.value) - value) == 1
        if above and below and value.is_finite():
            yield start.moved(segment.name, value)


def _vanishes(segment: Segment, term: Term, at: Term) -> bool:
    segment.outer.session.spend(1 + term.size // 40)
    return all(_is_tiny(point(term)) for point in _inside(segment, at))


def _is_tiny(value: Ball) -> bool:
    return not sign(value) and sign(ball(Fraction(1, 10**20)) - value.rad()) == 1

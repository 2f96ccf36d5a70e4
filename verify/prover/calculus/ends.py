"""The sign of a function of one variable close to an end of its interval.

The end is moved to t = 0. Where intervals cannot tell the sign, because the function is tight or
singular there, the derivative's sign and the limit do.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice

from verify.exact import balls
from verify.exact.balls import ball
from verify.exact.intervals import Interval
from verify.prover.algebra.derivatives import derivative, is_elementary
from verify.prover.algebra.factoring import factor, inverse
from verify.prover.algebra.facts import Fact, compare, domain
from verify.prover.algebra.numeric import Box, Point, constant_value
from verify.prover.algebra.substitution import substitute
from verify.prover.algebra.terms import ZERO, Meaningless, Term, TooLarge
from verify.prover.calculus.isolation import rescalings
from verify.prover.calculus.segment import Segment
from verify.prover.infinite.limits import limit

_MAX_DERIVATIVES = 14
_MAX_SIZE = 2_500
_HALVINGS = (0, 1, 2, 3, 4, 6, 8, 12, 16, 32, 64, 128, 256, 1024)

Signed = tuple[int, Fraction]  # A strict sign, which holds for 0 < t <= the radius.


def positive_near(segment: Segment, term: Term, side: int) -> Term | None:
    """A point such that the smooth term is positive from that end of the segment up to it."""
    end, other = segment.end(side), segment.end(-side)
    t = segment.x
    if isinstance(end, Term):
        x = end - t * side
        width = constant_value((end - other) * side) if isinstance(other, Term) else ball(4)
        ends = balls.endpoints(width)
        if not ends or ends[0] <= 0:
            return None
        radius = Fraction(2) ** (
            ends[0].numerator.bit_length() - ends[0].denominator.bit_length() - 2
        )
    else:
        x = inverse(t) * side
        ends = balls.endpoints(constant_value(other * side) if isinstance(other, Term) else ball(0))
        if not ends:
            return None
        radius = Fraction(1, 2 ** (max(int(ends[1]), 0) + 1).bit_length())
    germ = _Germ(segment, radius)
    found = germ.sign(substitute(germ.context, term, segment.name, x), 0)
    if not found or found[0] < 0:
        return None
    return substitute(germ.nowhere, x, segment.name, found[1])


class _Germ:
    """Signs of terms that are analytic for 0 < t <= radius, or on a part of that near 0."""

    def __init__(self, segment: Segment, radius: Fraction) -> None:
        self.name = segment.name
        self.radius = radius
        self.nowhere = segment.outer.only((), frozenset())
        self.context = self.nowhere.assume(Fact(segment.x, ">"), compare(segment.x, "<=", radius))
        self.known: dict[Term, Signed | None] = {}

    def sign(self, term: Term, depth: int) -> Signed | None:
        """The sign holds at the points up to its radius where the term is defined."""
        factored = factor(term)
        direction, radius = (1 if factored.coefficient > 0 else -1), self.radius
        for base, k in factored.factors:
            if base not in self.known:
                self.known[base] = None
                self.known[base] = self._by_intervals(base) or self._by_derivative(base, depth)
            if not (found := self.known[base]):
                return None
            direction, radius = direction * found[0] ** (k.numerator % 2), min(radius, found[1])
        return (direction, radius) if factored.coefficient else None

    def _radii(self, largest: Fraction) -> Iterator[Fraction]:
        return (largest / 2**halvings for halvings in _HALVINGS)

    def _by_intervals(self, term: Term) -> Signed | None:
        if direction := self.context.sign(term) if len(term) == 1 else None:
            return direction, self.radius
        for radius in self._radii(self.radius):
            self.context.session.spend(1 + term.size // 10)
            box = Box({self.name: Interval.of(0).hull(Interval.of(radius))})
            if direction := box(term).sign:
                return direction, radius
        return None

    def _by_derivative(self, term: Term, depth: int) -> Signed | None:
        if depth > _MAX_DERIVATIVES or term.size > _MAX_SIZE or not is_elementary(term, self.name):
            return None
        radii = [self.radius]

        def signer(part: Term) -> int | None:
            found = self.sign(part, depth + 1)
            radii.append(found[1] if found else self.radius)
            return found[0] if found else None

        with suppress(Meaningless, TooLarge):
            for form in islice(rescalings(self.context, term, self.name, signer), 2):
                slope = self.sign(derivative(form, self.name), depth + 1)
                if slope and (found := self._monotone(form, slope[0], min(*radii, slope[1]))):
                    return found
        return None

    def _monotone(self, term: Term, direction: int, largest: Fraction) -> Signed | None:
        for need in domain(term, smooth=True):
            found = self.sign(need.term, _MAX_DERIVATIVES - 3)
            if not found or found[0] not in need.signs:
                return None
            largest = min(largest, found[1])
        for radius in self._radii(largest):
            if Point({self.name: ball(radius)}).sign(term) == -direction:
                return -direction, radius
        value = limit(self.nowhere, term, self.name, ZERO, 1)
        if isinstance(value, Term) and self.nowhere.implies(Fact(value * direction, ">=")):
            return direction, largest
        return None

"""Subsets of a class as bit masks, with the Littlestone dimension that SOA needs."""

from collections.abc import Iterable, Iterator
from functools import cached_property, reduce
from itertools import chain, compress
from operator import and_

from verify.dimensions.search.plain import OutOfSteps, Search
from verify.errors import LimitError

MAX_STEPS = 50_000_000

# Bit i is set when the i-th least hypothesis is a member.
Space = int


class VersionSpaces:
    def __init__(self, hypotheses: Iterable[str]) -> None:
        self._hypotheses = sorted(hypotheses)
        self.points = len(self._hypotheses[0])
        self.whole: Space = (1 << len(self._hypotheses)) - 1
        # What one operation on a space costs, in steps.
        self.step_cost = 1 + len(self._hypotheses) // 2_000
        self._ldims: dict[Space, int] = {}

    @cached_property
    def _search(self) -> Search:
        return Search(self._hypotheses, max_steps=MAX_STEPS)

    @cached_property
    def _ones(self) -> list[Space]:
        return self._search.columns

    def restrict(self, space: Space, point: int, label: int) -> Space:
        return space & self._ones[point] if label else space & ~self._ones[point]

    def least(self, space: Space) -> str:
        return self._hypotheses[_lowest(space)]

    def members(self, space: Space) -> Iterator[str]:
        """In increasing order."""
        return compress(self._hypotheses, map(int, reversed(f"{space:b}")))

    def ldim(self, space: Space, most: int | None = None) -> int:
        """`most` is a known upper bound, which saves refuting deeper trees."""
        if space not in self._ldims:
            depth = space.bit_count().bit_length() - 1
            depth = depth if most is None else min(depth, most)
            while space and not self._shatters(space, depth):
                depth -= 1
            self._ldims[space] = depth
        return self._ldims[space]

    def larger_sides(self, space: Space) -> str:
        """1 at each point where the members that say 1 have the larger Ldim, else 0."""
        self._spend(self.points * self.step_cost)
        depth = self.ldim(space, self.ldim(self.whole))
        sides = (space & ones for ones in self._ones)
        return "".join("01"[self._exceeds(ones, space ^ ones, depth)] for ones in sides)

    def missing_intersection(self) -> tuple[str, str] | None:
        """Two hypotheses whose intersection is not one, if there are any.

        There are none exactly when the hypotheses that hold a set of points have a smallest,
        and it is enough to try the empty set, and each hypothesis with one more point.
        """
        self._spend(len(self._hypotheses) * self.points * self.step_cost // 2)
        supersets = [
            reduce(and_, compress(self._ones, map(int, bits)), self.whole)
            for bits in self._hypotheses
        ]
        holders = (above & ones for above in supersets for ones in self._ones)
        for space in chain([self.whole], holders):
            if space and (others := space & ~supersets[_lowest(space)]):
                return self.least(space), self.least(others)
        return None

    def _exceeds(self, first: Space, second: Space, whole_ldim: int) -> bool:
        """Whether `first` has the larger Ldim. At most one side has the Ldim of their union."""
        if not first or not second:
            return bool(first)
        smaller, larger = sorted((second, first), key=int.bit_count)
        if self._shatters(larger, whole_ldim):
            return larger == first
        if self._shatters(smaller, whole_ldim):
            return smaller == first
        return self.ldim(first, whole_ldim - 1) > self.ldim(second, whole_ldim - 1)

    def _shatters(self, space: Space, depth: int) -> bool:
        try:
            return self._search.shatters(space, depth)
        except OutOfSteps:
            raise _too_much_work() from None

    def _spend(self, steps: int) -> None:
        self._search.steps += steps
        if self._search.steps > MAX_STEPS:
            raise _too_much_work()


def _too_much_work() -> LimitError:
    return LimitError(
        f"the dimensions or intersections that the learner needs take over {MAX_STEPS:,} "
        "steps; reduce the class or the number of examples"
    )


def _lowest(space: Space) -> int:
    return (space & -space).bit_length() - 1

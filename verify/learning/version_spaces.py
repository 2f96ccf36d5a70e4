"""Subsets of a class as bit masks, with the Littlestone dimension that SOA needs."""

from collections.abc import Iterable, Iterator
from itertools import compress

from verify.errors import LimitError
from verify.learning.limits import MAX_STEPS

# Bit i is set when the i-th least hypothesis is a member.
Space = int


class VersionSpaces:
    def __init__(self, hypotheses: Iterable[str]) -> None:
        self._hypotheses = sorted(hypotheses)
        self.points = len(self._hypotheses[0])
        self.whole: Space = (1 << len(self._hypotheses)) - 1
        # What one operation on a space costs, in steps.
        self.step_cost = 1 + len(self._hypotheses) // 2_000
        columns = zip(*reversed(self._hypotheses), strict=True)
        self._ones = [int("".join(column), 2) for column in columns]
        self._shattered: dict[tuple[Space, int], bool] = {}
        self._steps = 0

    def restrict(self, space: Space, point: int, label: str) -> Space:
        return space & self._ones[point] if label == "1" else space & ~self._ones[point]

    def members(self, space: Space) -> Iterator[str]:
        """In increasing order."""
        return compress(self._hypotheses, map(int, reversed(f"{space:b}")))

    def ldim(self, space: Space) -> int:
        depth = -1
        while self._shatters(space, depth + 1):
            depth += 1
        return depth

    def _shatters(self, space: Space, depth: int) -> bool:
        if space.bit_count() < 2**depth:
            return False
        # Two distinct hypotheses differ somewhere.
        if depth <= 1:
            return True
        if (space, depth) not in self._shattered:
            self._spend(self.points * self.step_cost)
            self._shattered[space, depth] = any(
                self._shatters(smaller, depth - 1) and self._shatters(larger, depth - 1)
                for smaller, larger in self._splits(space)
            )
        return self._shattered[space, depth]

    def _splits(self, space: Space) -> Iterator[list[Space]]:
        for ones in self._ones:
            yield sorted((space & ones, space & ~ones), key=int.bit_count)

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise LimitError(
                f"the Littlestone dimensions that soa compares took over {MAX_STEPS:,} steps; "
                "reduce the class or n"
            )

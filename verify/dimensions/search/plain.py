"""The search in plain Python, with integers as sets of hypotheses. It suits small classes."""

import math
from collections.abc import Sequence

from verify.classes.tables import columns_of
from verify.dimensions.search.strategy import State, reachable

# A point, its rarer label, and the hypotheses that give that label.
Split = tuple[int, int, int]


class OutOfSteps(Exception):
    """The search has used up `max_steps`."""


class Search:
    """Bit i of a space stands for hypothesis i. A step is about a fifth of a microsecond."""

    def __init__(self, hypotheses: Sequence[str], max_steps: float = math.inf) -> None:
        points = len(hypotheses[0]) if hypotheses else 0
        self.whole = (1 << len(hypotheses)) - 1
        self.columns = [int(column, 2) for column in columns_of(hypotheses[::-1], points)]
        self.max_steps, self.steps = max_steps, 0
        self._pass_cost = 10 + points * (1 + len(hypotheses) // 1000)
        self._known: dict[tuple[int, int], bool] = {}

    def ldim(self, space: int) -> int:
        depth = -1
        while self.shatters(space, depth + 1):
            depth += 1
        return depth

    def shatters(self, space: int, depth: int) -> bool:
        if space.bit_count() < 1 << depth:
            return False
        if depth <= 1:  # Two distinct hypotheses differ somewhere.
            return True
        if (space, depth) not in self._known:
            self._known[space, depth] = self._root(space, depth) is not None
        return self._known[space, depth]

    def tree(self, depth: int) -> list[int] | None:
        """The points of a shattered tree, level by level."""
        if not self.shatters(self.whole, depth):
            return None
        points, level = [], [self.whole]
        for height in range(depth, 0, -1):
            below = []
            for space in level:
                point = self._root(space, height)
                assert point is not None
                points.append(point)
                below += [space & ~self.columns[point], space & self.columns[point]]
            level = below
        return points

    def strategy(self, mistakes: int) -> list[State]:
        """For a class that shatters no deeper tree."""
        states: list[State] = []
        numbers: dict[tuple[int, int], int] = {}

        def record(space: int, given: list[tuple[int, int]], left: int) -> int:
            if (space, left) not in numbers:
                moves: list[Sequence[int]] = []
                for point, label, side in self._splits(space, left + 1):
                    if self.shatters(side, left):
                        label, side = 1 - label, space ^ side
                    moves.append((point, label, record(side, [*given, (point, label)], left - 1)))
                numbers[space, left] = len(states)
                states.append(State(given, left, moves))
            return numbers[space, left]

        return reachable(record(self.whole, [], mistakes), states.__getitem__)

    def _root(self, space: int, depth: int) -> int | None:
        """A point at which a shattered tree of this depth can start."""
        failed: list[int] = []
        for point, _, smaller in self._splits(space, depth):
            sides = (smaller, space ^ smaller)
            self.steps += len(failed)
            if any(side & known == side for known in failed for side in sides):
                continue
            for side in sides:
                if not self.shatters(side, depth - 1):
                    failed.append(side)
                    break
            else:
                return point
        return None

    def _splits(self, space: int, depth: int) -> list[Split]:
        """The distinct splits with room for two subtrees, the most even first."""
        self.steps += self._pass_cost
        if self.steps > self.max_steps:
            raise OutOfSteps
        size, least = space.bit_count(), 1 << depth - 1
        found: dict[int, tuple[int, Split]] = {}
        for point, column in enumerate(self.columns):
            ones = space & column
            count = ones.bit_count()
            if least <= count <= size - least:
                zeros = space ^ ones
                split = (point, 1, ones) if 2 * count <= size else (point, 0, zeros)
                found.setdefault(min(ones, zeros), (abs(size - 2 * count), split))
        return [split for _, split in sorted(found.values())]

"""Growing a tree node by node, with backtracking. It finds trees and refutes nothing.

Once the points of a path are numbers, the question for z3 is in the parameters alone, and for
most rules it is linear.
"""

import random
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain, islice

from verify.classes.formula_class import FormulaClass, Values
from verify.dimensions.formulas.direct import Path, subtree
from verify.dimensions.formulas.query import Answer, Encoding
from verify.dimensions.formulas.tree import FormulaTree, joined

_SMALL_POINTS = 24
_SMALL_TRIES = 3
_PROPOSED_TRIES = 3
_WORK_OF_A_STEP = 100_000
_WORK_CHARGED = 4_000
_STEPS_PER_LEAF = 12


class _OutOfSteps(Exception):
    pass


def grow_tree(formula: FormulaClass, depth: int, work: int) -> FormulaTree | Answer:
    growth = _Growth(formula, steps=work // _WORK_CHARGED + _STEPS_PER_LEAF * 2**depth)
    try:
        first = growth.hypothesis([])
        tree = None if first is None else growth.grow([], first, depth, _small_points(formula))
    except _OutOfSteps:
        return Answer.UNKNOWN
    return tree or Answer.UNKNOWN


def _small_points(formula: FormulaClass) -> list[Values]:
    """The origin, the unit vectors, then seeded points further and further out."""
    size, chance = len(formula.points), random.Random(0)
    rows = [[int(axis == one) for axis in range(size)] for one in range(-1, size)]
    rows += [[chance.randint(-1 - n // 4, 1 + n // 4) for _ in range(size)] for n in range(60)]
    points = (
        dict(zip(formula.points, map(Fraction, row), strict=True))
        for row in dict.fromkeys(map(tuple, rows))
    )
    return list(islice(filter(formula.has_point, points), _SMALL_POINTS))


class _Growth:
    def __init__(self, formula: FormulaClass, steps: int) -> None:
        self.formula = formula
        self.encoding = Encoding(formula)
        self.steps = steps

    def hypothesis(self, path: Path) -> Values | None:
        found = self._answer(path, 0, ())
        return found.leaves[0] if isinstance(found, FormulaTree) else None

    def grow(
        self, path: Path, known: Values, depth: int, small: Sequence[Values]
    ) -> FormulaTree | None:
        """A tree below `path`, with which the hypothesis `known` agrees."""
        if depth == 0:
            return FormulaTree((), (known,))
        splits = islice(self._small_splits(path, known, small), _SMALL_TRIES)
        for split, left in chain(splits, self._proposed_splits(path, depth)):
            (point,), (zero, one) = split.points, split.leaves
            # The label 1 is most often the scarce one, so it fails sooner.
            ones = self.grow([*path, (point, True)], one, depth - 1, left)
            zeros = ones and self.grow([*path, (point, False)], zero, depth - 1, left)
            if ones and zeros:
                return joined(point, zeros, ones)
        return None

    def _small_splits(
        self, path: Path, known: Values, small: Sequence[Values]
    ) -> Iterator[tuple[FormulaTree, Sequence[Values]]]:
        """Each with the points left to try below: one that fails to split here fails there."""
        useful: list[Values] = []
        for position, point in enumerate(small):
            label = self.formula.label(known, point)
            if label is not None and (other := self.hypothesis([*path, (point, not label)])):
                leaves = (other, known) if label else (known, other)
                yield FormulaTree((point,), leaves), [*useful, *small[position + 1 :]]
                useful.append(point)

    def _proposed_splits(
        self, path: Path, depth: int
    ) -> Iterator[tuple[FormulaTree, Sequence[Values]]]:
        """z3 picks the point, looking two levels ahead where it can."""
        tried: list[Values] = []
        ahead = min(depth, 2)
        while ahead and len(tried) < _PROPOSED_TRIES:
            found = self._answer(path, ahead, tried)
            if found is Answer.IMPOSSIBLE:
                return
            if isinstance(found, Answer):
                ahead -= 1
                continue
            tried.append(found.points[0])
            yield FormulaTree(found.points[:1], (found.leaves[0], found.leaves[-1])), ()

    def _answer(self, path: Path, depth: int, avoid: Sequence[Values]) -> FormulaTree | Answer:
        if self.steps <= 0:
            raise _OutOfSteps
        found = subtree(self.encoding, path, depth, _WORK_OF_A_STEP, avoid)
        self.steps -= _WORK_OF_A_STEP // _WORK_CHARGED if found is Answer.UNKNOWN else 1
        return found

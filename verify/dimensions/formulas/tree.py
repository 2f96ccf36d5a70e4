"""Shattered trees with rational coordinates, and their check, which uses no solver."""

from dataclasses import dataclass

from verify.classes.formula_class import FormulaClass, Values


@dataclass(frozen=True)
class FormulaTree:
    """Level by level: label b at node i leads to node 2i + 1 + b. Leaves hold parameters."""

    points: tuple[Values, ...]
    leaves: tuple[Values, ...]

    @property
    def depth(self) -> int:
        return len(self.leaves).bit_length() - 1


def path_to(node: int) -> list[tuple[int, bool]]:
    """Each ancestor of a node, with the label that leads on towards it."""
    path = []
    while node:
        node, label = divmod(node - 1, 2)
        path.append((node, bool(label)))
    return path


def joined(point: Values, zero: FormulaTree, one: FormulaTree) -> FormulaTree:
    points = [point]
    for level in range(zero.depth):
        row = slice(2**level - 1, 2 ** (level + 1) - 1)
        points += zero.points[row] + one.points[row]
    return FormulaTree(tuple(points), zero.leaves + one.leaves)


def is_shattered(tree: FormulaTree, formula: FormulaClass, depth: int) -> bool:
    return (
        len(tree.leaves) == len(tree.points) + 1 == 2**depth
        and all(map(formula.has_point, tree.points))
        and all(map(formula.has_hypothesis, tree.leaves))
        and all(
            formula.label(leaf, tree.points[node]) is label
            for position, leaf in enumerate(tree.leaves, len(tree.points))
            for node, label in path_to(position)
        )
    )

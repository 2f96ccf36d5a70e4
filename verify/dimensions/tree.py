"""Shattered trees, and the check that every tree passes before it is believed."""

from collections.abc import Sequence
from dataclasses import dataclass

from verify.classes.hypothesis_class import HypothesisClass
from verify.errors import InternalError


@dataclass(frozen=True)
class ShatteredTree:
    """A complete binary tree, level by level.

    Node i asks for the label of `points[i]`; label b leads to node 2i + 1 + b. The nodes past
    the end of `points` are the leaves, which hold positions in the class's `hypotheses`.
    """

    points: tuple[int, ...]
    leaves: tuple[int, ...]

    @staticmethod
    def with_leaves(points: Sequence[int], source: HypothesisClass) -> "ShatteredTree":
        """Each leaf takes the first hypothesis that reaches it."""
        firsts: dict[int, int] = {}
        for position, hypothesis in enumerate(source.hypotheses):
            node = 0
            while node < len(points):
                node = 2 * node + 1 + (hypothesis[points[node]] == "1")
            firsts.setdefault(node, position)
            if len(firsts) > len(points):
                break
        return ShatteredTree(tuple(points), tuple(firsts[node] for node in sorted(firsts)))

    @property
    def depth(self) -> int:
        return len(self.leaves).bit_length() - 1


def check_tree(tree: ShatteredTree, source: HypothesisClass, depth: int) -> None:
    """Raise unless the tree has this depth and each leaf's hypothesis agrees with its path."""
    if len(tree.leaves) != 2**depth or len(tree.points) != 2**depth - 1:
        raise InternalError(f"the tree that was found is not complete to depth {depth}")
    for indices, count in ((tree.points, source.points), (tree.leaves, len(source.hypotheses))):
        if not all(0 <= index < count for index in indices):
            raise InternalError("the tree that was found names something outside the class")
    for node, leaf in enumerate(tree.leaves, len(tree.points)):
        hypothesis = source.hypotheses[leaf]
        while node:
            node, label = divmod(node - 1, 2)
            if hypothesis[tree.points[node]] != "01"[label]:
                raise InternalError("the tree that was found is not shattered by the class")

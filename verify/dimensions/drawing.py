"""A shattered tree in words, and as text."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from verify.classes.hypothesis_class import HypothesisClass
from verify.dimensions.tree import ShatteredTree
from verify.display import plain, table

_MAX_PRINTED_DEPTH = 6
_LEVELS_OF_A_DEEP_TREE = 4
_MAX_BITS = 64
_MAX_NAME = 40


class TreeLabels(NamedTuple):
    """The top levels of a tree: a label for each node, and a hypothesis and its name for each leaf.

    `hidden` levels lie below; then the leaves say so instead.
    """

    nodes: list[str]
    leaves: list[tuple[str, str]]
    hidden: int = 0

    @property
    def levels(self) -> int:
        return len(self.leaves).bit_length() - 1


def table_labels(tree: ShatteredTree, source: HypothesisClass, levels: int) -> TreeLabels:
    nodes = [short(source.point_name(point)) for point in tree.points[: 2**levels - 1]]
    if tree.depth > levels:
        return _cut(nodes, tree.depth - levels)
    leaves = [(_hypothesis(source, h), short(source.hypothesis_name(h))) for h in tree.leaves]
    return TreeLabels(nodes, leaves)


def formula_labels(points: Sequence[str], leaves: Sequence[str], levels: int) -> TreeLabels:
    depth = len(leaves).bit_length() - 1
    nodes = [plain(point) for point in points[: 2**levels - 1]]
    if depth > levels:
        return _cut(nodes, depth - levels)
    return TreeLabels(nodes, [(plain(leaf), "") for leaf in leaves])


def _cut(nodes: list[str], hidden: int) -> TreeLabels:
    return TreeLabels(nodes, [(f"… a subtree of depth {hidden}", "")] * (len(nodes) + 1), hidden)


def draw_tree(depth: int, labels: Callable[[int], TreeLabels]) -> str:
    """As much of a tree as suits a terminal."""
    return tree_text(labels(depth if depth <= _MAX_PRINTED_DEPTH else _LEVELS_OF_A_DEEP_TREE), "  ")


def tree_text(labels: TreeLabels, margin: str = "") -> str:
    """A line for each edge, with the hypotheses in a column beside the leaves."""
    inner = len(labels.nodes)

    def lines(node: int, edge: str, indent: str) -> Iterator[tuple[str, str, str]]:
        if node >= inner:
            yield edge, *labels.leaves[node - inner]
            return
        yield edge, "", ""
        for label, (branch, rail) in enumerate((("├─ ", "│  "), ("└─ ", "   "))):
            edge = f"{indent}{branch}{labels.nodes[node]} ↦ {label}"
            yield from lines(2 * node + 1 + label, edge, indent + rail)

    return table(list(lines(0, "H", "")), margin)


def short(name: str) -> str:
    """A user's name, fit for one line."""
    return plain(name if len(name) <= _MAX_NAME else name[: _MAX_NAME - 1] + "…")


def _hypothesis(source: HypothesisClass, index: int) -> str:
    bits = source.hypotheses[index]
    if len(bits) <= _MAX_BITS:
        return bits
    if bits.count("1") <= 6:
        ones = (short(source.point_name(x)) for x, bit in enumerate(bits) if bit == "1")
        return f"{{{', '.join(ones)}}}"
    return f"hypotheses[{index}], with {bits.count('1'):,} ones"

"""A shattered tree as text."""

from collections.abc import Iterator

from verify.classes.hypothesis_class import HypothesisClass
from verify.dimensions.tree import ShatteredTree
from verify.display import plain, table

MAX_DRAWN_DEPTH = 6
_LEVELS_OF_A_DEEP_TREE = 4
_MAX_BITS = 64
_MAX_NAME = 40


def draw_tree(tree: ShatteredTree, source: HypothesisClass) -> str:
    """A line for each edge, with the hypotheses in a column beside the leaves."""
    levels = tree.depth if tree.depth <= MAX_DRAWN_DEPTH else _LEVELS_OF_A_DEEP_TREE

    def ending(node: int, level: int) -> tuple[str, str]:
        if level < levels:
            return "", ""
        if level < tree.depth:
            return f"… a subtree of depth {tree.depth - level}", ""
        leaf = tree.leaves[node - len(tree.points)]
        return _hypothesis(source, leaf), _short(source.hypothesis_name(leaf))

    def edges(node: int, level: int, indent: str) -> Iterator[tuple[str, str, str]]:
        point = _short(source.point_name(tree.points[node]))
        for label, (branch, rail) in enumerate((("├─ ", "│  "), ("└─ ", "   "))):
            child = 2 * node + 1 + label
            yield f"{indent}{branch}{point} ↦ {label}", *ending(child, level + 1)
            if level + 1 < levels:
                yield from edges(child, level + 1, indent + rail)

    return table([("H", *ending(0, 0)), *(edges(0, 0, "") if levels else ())], "  ")


def _short(name: str) -> str:
    return plain(name if len(name) <= _MAX_NAME else name[: _MAX_NAME - 1] + "…")


def _hypothesis(source: HypothesisClass, index: int) -> str:
    bits = source.hypotheses[index]
    if len(bits) <= _MAX_BITS:
        return bits
    if bits.count("1") <= 6:
        ones = (_short(source.point_name(x)) for x, bit in enumerate(bits) if bit == "1")
        return f"{{{', '.join(ones)}}}"
    return f"hypotheses[{index}], with {bits.count('1'):,} ones"

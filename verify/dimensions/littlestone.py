"""Closing the gap between the deepest tree found and the log2 bound."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from verify import workers
from verify.classes.hypothesis_class import HypothesisClass
from verify.dimensions.greedy import grow_tree
from verify.dimensions.tree import ShatteredTree, check_tree
from verify.workers import Stopped


@dataclass(frozen=True)
class Bracket:
    """`tree.depth <= Ldim <= upper`. `limit` says why the two have not met, if they have not."""

    tree: ShatteredTree
    upper: int
    limit: str | None = None


def counting_bound(source: HypothesisClass) -> int:
    """The leaves hold distinct hypotheses, so Ldim is at most log2 of their number."""
    return len(source.hypotheses).bit_length() - 1


def bracket_ldim(
    source: HypothesisClass, *, head_start: bool, seconds: float, report: Callable[[str], None]
) -> Bracket:
    """Deepen a tree of a non-empty class until z3 refutes the next one or a limit is reached."""
    deadline = time.monotonic() + seconds
    upper = counting_bound(source)
    tree = grow_tree(source, depth=0)
    if head_start:
        greedy = workers.run(grow_tree, source, seconds=seconds)
        if isinstance(greedy, Stopped):
            return Bracket(tree, upper, greedy.reason)
        check_tree(greedy, source, greedy.depth)
        tree = greedy
    while tree.depth < upper:
        from verify.dimensions.smt import find_tree  # z3 is slow to load, and often not needed.

        depth = tree.depth + 1
        report(f"{tree.depth} ≤ Ldim ≤ {upper}; asking z3 for a tree of depth {depth}")
        # The pool reads a limit of zero as no limit.
        left = max(deadline - time.monotonic(), 1e-3)
        found = workers.run(find_tree, source, depth, seconds=left)
        if found is None:
            return Bracket(tree, tree.depth)
        if isinstance(found, Stopped):
            return Bracket(tree, upper, found.reason)
        check_tree(found, source, depth)
        tree = found
    return Bracket(tree, upper)

"""The deepest shattered tree by the textbook recursion, which shares nothing with the search."""

from collections.abc import Sequence

from verify.dimensions.anytime import Call, bit_columns, steps
from verify.errors import LimitError

MAX_STEPS = 5_000_000


def tree_depth(hypotheses: Sequence[str]) -> int:
    """Of a non-empty class. A root must split it, and has a tree for each side beneath it."""
    columns, whole = set(bit_columns(hypotheses)), (1 << len(hypotheses)) - 1
    depths: dict[int, int] = {}

    def deepest(space: int) -> Call:
        depth = 0
        for ones in {space & column for column in columns} - {0, space}:
            left = depths[ones] if ones in depths else (yield deepest(ones))
            zeros = space ^ ones
            right = depths[zeros] if zeros in depths else (yield deepest(zeros))
            depth = max(depth, 1 + min(left, right))
        depths[space] = depth
        return depth

    run_within(deepest(whole), len(columns) * (1 + len(hypotheses) // 1000))
    return depths[whole]


def run_within(call: Call, cost: int) -> None:
    """Run a recursion over subsets of a class, each of whose calls takes `cost` steps."""
    for taken, _ in enumerate(steps(call)):
        if taken * cost > MAX_STEPS:
            raise LimitError(f"the recursion over this class takes over {MAX_STEPS:,} steps")

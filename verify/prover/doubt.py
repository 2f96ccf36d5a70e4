"""The failure to show that a part of a statement is defined."""

from verify.language.printer import text
from verify.language.tree import Expr
from verify.prover.proof import Goal


class Doubt(Exception):
    """A point that breaks `goal` may show that the part is undefined."""

    def __init__(self, node: Expr, need: str, goal: Goal) -> None:
        super().__init__(f"it was not shown that {need}, as {text(node)} needs")
        self.node = node
        self.goal = goal

"""Outputs of equal probability, taken together."""

from dataclasses import dataclass
from functools import cached_property

from verify.exact.balls import Ball


@dataclass(frozen=True)
class Group:
    """`chance` is that of each member, and certainly positive."""

    chance: Ball
    size: int

    @cached_property
    def log(self) -> float:
        return float(self.chance.log())

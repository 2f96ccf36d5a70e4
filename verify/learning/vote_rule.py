"""The parameters of A_G: run G k times, and output the most frequent result if frequent enough."""

import math
from dataclasses import dataclass
from fractions import Fraction

FAILURE = "failure"

TIE_RULES = {
    "first": "a tie goes to the output drawn first",
    "uniform": "a tie is broken at random",
    "lowest": "a tie goes to the lowest output",
}


@dataclass(frozen=True)
class VoteRule:
    k: int
    eta: Fraction
    ties: str

    @property
    def quorum(self) -> int:
        """The least count that wins."""
        return math.ceil(self.eta * self.k / 2)

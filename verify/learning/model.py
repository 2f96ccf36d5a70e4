"""A class, a distribution, a learner and perhaps a vote."""

from dataclasses import dataclass
from fractions import Fraction

from verify.learning.vote_rule import VoteRule


@dataclass(frozen=True)
class Model:
    """Points are drawn by `weights`, which sum to 1, and labelled by `target`, a hypothesis."""

    hypotheses: tuple[str, ...]
    target: str
    weights: tuple[Fraction, ...]
    learner: str
    n: int
    vote: VoteRule | None

    def loss(self, output: str) -> Fraction:
        """The probability that `output` mislabels a fresh example."""
        points = zip(self.weights, output, self.target, strict=True)
        return sum((weight for weight, said, true in points if said != true), Fraction(0))

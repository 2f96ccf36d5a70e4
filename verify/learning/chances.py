"""Probabilities, which are exact when affordable and otherwise enclosed."""

from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from verify.exact.balls import Ball

Chance: TypeAlias = "Fraction | Ball"
Law = dict[str, Fraction]


@dataclass(frozen=True)
class Conditional:
    """A law that the output has given the sample, and the probability of such a sample."""

    probability: Chance
    law: Law

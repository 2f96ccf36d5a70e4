"""The constants of Lemma 1, for a class of Littlestone dimension d."""

import math
from fractions import Fraction


def block(d: int, epsilon: Fraction) -> int:
    return math.ceil((4 << d) / epsilon)


def budget(d: int, epsilon: Fraction) -> int:
    """2^(2^(d+2) + 1) * 4^(d+1) blocks."""
    return block(d, epsilon) << (4 << d) + 1 + 2 * (d + 1)


def eta(d: int) -> Fraction:
    return Fraction(1, (d + 1) << (1 << d) + 1)

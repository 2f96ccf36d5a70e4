"""The two arithmetics that a law is computed in, and what their operations cost in steps."""

from collections.abc import Callable
from typing import Any, TypeAlias

from flint import arb, fmpq

# An fmpq or a Ball; one computation never mixes them.
Mass: TypeAlias = Any
Arithmetic = Callable[[Any], Mass]

EXACT: Arithmetic = fmpq
BALLS: Arithmetic = arb

# Estimates stop here, where their squares still fit a float.
HOPELESS = 10**120


def short_product(bits: float) -> float:
    """Multiplying a number of this length by a short one, and adding the result."""
    return 0.4 + bits / 10_000


def long_product(bits: float, arithmetic: Arithmetic) -> float:
    """The same for two long numbers. Fractions pay for their greatest common divisors."""
    return 0.4 + float((bits / 1000) ** 1.4) * (6 if arithmetic is EXACT else 0.3)


def conversion(bits: float) -> float:
    """Making a Fraction, which Python reduces in quadratic time."""
    return 3 + 2 * (bits / 1000) ** 2


def raised(base: Mass, exponent: int) -> Mass:
    """FLINT's fractions refuse an exponent beyond a machine word, even on 0 and 1."""
    return base if exponent and base in (0, 1) else base**exponent

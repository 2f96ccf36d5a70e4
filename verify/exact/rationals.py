"""Exact rationals to and from text and FLINT, at any length."""

import re
from fractions import Fraction

from flint import fmpq, fmpz

MAX_DIGITS = 10_000

_DECIMAL = re.compile(r"([+-]?)(?=\.?[0-9])([0-9]*)\.?([0-9]*)(?:[eE]([+-]?[0-9]{1,9}))?")


def to_fmpq(value: Fraction | int) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def to_fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def fraction_text(value: Fraction | int) -> str:
    """`p/q` or `p`. FLINT prints it, since Python refuses integers of over 4,300 digits."""
    top = str(fmpz(value.numerator))
    return top if value.denominator == 1 else f"{top}/{fmpz(value.denominator)}"


def parse_rational(text: str) -> Fraction:
    """Read `3`, `-0.25`, `1e-3` or `4/5` exactly, or raise ValueError with the cause."""
    top, slash, bottom = text.replace("−", "-").partition("/")
    value = _parse_decimal(top.strip(), text)
    divisor = _parse_decimal(bottom.strip(), text) if slash else 1
    if divisor == 0:
        raise ValueError(f"'{text[:40]}' divides by zero")
    return value / divisor


def _parse_decimal(text: str, whole_text: str) -> Fraction:
    match = _DECIMAL.fullmatch(text)
    if not match:
        raise ValueError(f"'{whole_text[:40]}' is not a number such as 3, 0.25 or 4/5")
    sign, whole, decimals, exponent = match.groups()
    power = int(exponent or 0) - len(decimals)
    if len(whole) + abs(power) > MAX_DIGITS or len(text) > 2 * MAX_DIGITS:
        raise ValueError(f"a number may have at most {MAX_DIGITS:,} digits")
    magnitude = int(fmpz(whole + decimals)) * Fraction(10) ** power
    return -magnitude if sign == "-" else magnitude

"""The number that results carry: an exact fraction when there is one, always an enclosure."""

from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction

from verify.display import Printable
from verify.errors import LimitError
from verify.exact.balls import Ball, ball, precision
from verify.exact.rationals import fraction_text

TARGET_WIDTH = Decimal("1e-12")

_DIGITS = 20
_MAX_WHOLE_DIGITS = 5_000
_SHORT_FRACTION = 10**12


def _context(digits: int, rounding: str | None = None) -> Context:
    return Context(prec=digits, rounding=rounding, Emin=MIN_EMIN, Emax=MAX_EMAX)


def decimal_text(value: Decimal) -> str:
    """Positional notation, but scientific where that would bury the digits in zeros."""
    return f"{value:f}" if -20 <= value.adjusted() <= 30 else f"{value:e}"


@dataclass(frozen=True, repr=False)
class Number(Printable):
    """A real number in `[lo, hi]`. `exact` is its value, or None when only enclosed."""

    exact: Fraction | None
    lo: Decimal
    hi: Decimal

    @staticmethod
    def of(value: Fraction | int | Ball) -> "Number":
        if isinstance(value, Fraction | int):
            return _from_fraction(Fraction(value))
        return Number(None, *_enclosure(value))

    @property
    def width(self) -> Decimal:
        return _context(_DIGITS, ROUND_CEILING).subtract(self.hi, self.lo)

    def __float__(self) -> float:
        if self.lo.is_infinite() and self.hi.is_infinite():
            return float("nan")
        context = _context(_DIGITS)
        return float(context.divide(context.add(self.lo, self.hi), 2))

    def approximately(self, digits: int = 10) -> str:
        """The digits that are certain, up to `digits`; a wide enclosure shows both ends."""
        for kept in range(digits, min(digits, 4) - 1, -1):
            rounding = _context(kept)
            if rounding.plus(self.lo) == rounding.plus(self.hi):
                return _short(rounding.normalize(self.lo))
        low = _context(digits, ROUND_FLOOR).normalize(self.lo)
        high = _context(digits, ROUND_CEILING).normalize(self.hi)
        return f"[{_short(low)}, {_short(high)}]"

    def __str__(self) -> str:
        exact = self.exact
        if exact is not None and max(abs(exact.numerator), exact.denominator) < _SHORT_FRACTION:
            return fraction_text(exact)
        text = self.approximately()
        return text if text.startswith("[") else f"≈ {text}"


def _short(value: Decimal) -> str:
    return f"{value:f}" if -5 <= value.adjusted() <= 12 else f"{value:e}"


def _digits_for(magnitude: int) -> int:
    """Enough significant digits to keep the absolute width small in a large number."""
    return _DIGITS + (magnitude if 0 < magnitude <= _MAX_WHOLE_DIGITS else 0)


def _from_fraction(value: Fraction) -> Number:
    top, bottom = value.numerator, value.denominator
    magnitude = (top.bit_length() - bottom.bit_length()) * 3 // 10
    digits = _digits_for(magnitude + magnitude // 100)
    if max(top.bit_length(), bottom.bit_length()) > 4_000:
        # Decimal converts long integers in quadratic time.
        with precision(4 * digits + 64):
            return Number(value, *_enclosure(ball(top) / ball(bottom)))
    contexts = (_context(digits, rounding) for rounding in (ROUND_FLOOR, ROUND_CEILING))
    low, high = (context.normalize(context.divide(top, bottom)) for context in contexts)
    return Number(value, low, high)


def _enclosure(value: Ball) -> tuple[Decimal, Decimal]:
    if not value.is_finite():
        return Decimal("-Infinity"), Decimal("Infinity")
    middle, _, exponent = value.mid_rad_10exp(_DIGITS)
    if abs(exponent) > MAX_EMAX // 2:
        raise LimitError("a number's exponent is too large to write down")
    digits = _digits_for(len(str(middle)) + int(exponent))
    middle, radius, exponent = value.mid_rad_10exp(digits + 5)
    low = _context(digits, ROUND_FLOOR).normalize(Decimal(f"{middle - radius}e{exponent}"))
    high = _context(digits, ROUND_CEILING).normalize(Decimal(f"{middle + radius}e{exponent}"))
    return low, high

from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify.errors import LimitError
from verify.exact.balls import ball, precision
from verify.exact.number import TARGET_WIDTH, Number, decimal_text
from verify.exact.rationals import fraction_text, parse_rational, to_fmpq, to_fraction

SCALED = st.builds(
    lambda value, power: value * Fraction(7) ** power, st.fractions(), st.integers(-3000, 3000)
)


@pytest.mark.parametrize(
    ("text", "value"),
    [("0.1", "1/10"), ("−.5", "-1/2"), (" 4 / 6 ", "2/3"), ("1.5E-3", "3/2000"), ("2.", "2")],
)
def test_parse(text, value):
    assert parse_rational(text) == Fraction(value)


@pytest.mark.parametrize("text", ["", ".", "1/", "1/0", "1/2/3", "1,5", "nan", "1e999999999", "²"])
def test_parse_refuses(text):
    with pytest.raises(ValueError, match=r"number|zero"):
        parse_rational(text)


@given(SCALED)
def test_round_trips(value):
    assert parse_rational(fraction_text(value)) == value
    assert to_fraction(to_fmpq(value)) == value


def test_text_past_the_digit_limit_of_python():
    text = "1/1" + "0" * 5000
    assert fraction_text(Fraction(1, 10**5000)) == text
    assert parse_rational(text) == Fraction(1, 10**5000)


@given(SCALED)
def test_printed_ends_enclose_a_fraction(value):
    number = Number.of(value)
    low, high = (Fraction(decimal_text(end)) for end in (number.lo, number.hi))
    assert low <= number.exact == value <= high
    assert high - low <= min(Fraction(TARGET_WIDTH), abs(value) / 10**15)


@given(SCALED, st.integers(2, 200))
def test_ends_enclose_a_ball(value, bits):
    with precision(bits):
        number = Number.of(ball(value))
    assert number.exact is None
    assert Fraction(number.lo) <= value <= Fraction(number.hi)


def test_undefined_ball_claims_nothing():
    number = Number.of(ball(-1).log())
    assert (number.lo, number.hi) == (Decimal("-Infinity"), Decimal("Infinity"))
    assert str(number) == "[-Infinity, Infinity]"
    assert str(float(number)) == "nan"


def test_exponent_too_large_to_write():
    with precision(200), pytest.raises(LimitError):
        Number.of(ball(10**30).exp())


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (Number.of(Fraction(-2, 3)), "-2/3"),
        (Number.of(Fraction(1, 3**40)), "≈ 8.22526334e-20"),
        (Number.of(ball(2).sqrt()), "≈ 1.414213562"),
        (Number(None, Decimal("0.12341"), Decimal("0.12344")), "≈ 0.1234"),
        (Number(None, Decimal("0.1"), Decimal("0.3")), "[0.1, 0.3]"),
    ],
)
def test_printing(number, text):
    assert str(number) == repr(number) == text

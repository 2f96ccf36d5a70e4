"""The budget of a tournament, as a coefficient of a rational generating function.

A match compares two samples and reads two blocks. Let w count matches. The generating function
of a level-j sample that ends in a given state is a * w^(2^j - 1) / Q_j(w), where only the number
a depends on the state. Q_0 = 1, and since a drawn match starts the level again,

    Q_(j+1) = Q_j^2 - r_j * w^(2^(j+1) - 1),

where r_j is the probability that the first 2^(j+1) - 1 matches are decisive but for the last.
So a times the sum of the coefficients of w^(2^j - 1) / Q_j, up to the budget, is the probability
of finishing in that state. All those coefficients are nonnegative polynomials in the r.
"""

import math
from collections.abc import Sequence
from typing import Any

from flint import arb_poly, fmpq_poly

from verify.exact.balls import Ball, current_precision, precision
from verify.learning.learners.arithmetic import BALLS, EXACT, Arithmetic, Mass, long_product
from verify.learning.limits import require_affordable


def fewest_matches(level: int) -> int:
    return (1 << level) - 1


def restart_factor(draws: Sequence[Mass], matches: int, lift: Arithmetic) -> Mass:
    """The sum above for level `len(draws)`, which must fit in `matches`. It is at least 1."""
    if lift is EXACT:
        return _partial_sum(draws, matches, fmpq_poly)
    if (whole := _whole_sum(draws, matches)) is not None:
        return whole
    # The sum rises with each r. Exact ends let it have more precision than the r were given.
    low = _sharp_sum([max(draw.lower(), BALLS(0)) for draw in draws], matches)
    return low.union(_sharp_sum([draw.upper() for draw in draws], matches))


def factor_steps(level: int, matches: int, bits: float, lift: Arithmetic) -> float:
    rounds = matches.bit_length()
    product = (1 << level) * (level + 1) * long_product(bits, lift)
    return product * 4 + (rounds << level) if lift is EXACT else rounds * (20 + 12 * product)


def _whole_sum(draws: Sequence[Ball], matches: int) -> Ball | None:
    """1 / Q(1), if the budget is so ample that the terms beyond it are lost in rounding.

    If every Q_j is positive at x > 1, the series converges there, and its terms beyond w^t sum
    to at most x^-t / Q(x).
    """
    bits, spare = current_precision(), matches - fewest_matches(len(draws))
    x = 1 + BALLS(2 * bits) / (spare + 1)
    at_one = at_x = BALLS(1)
    for level, draw in enumerate(draws, 1):
        at_one, at_x = at_one * at_one - draw, at_x * at_x - draw * x ** fewest_matches(level)
        if not at_x > 0:
            return None
    tail = 1 / (x**spare * at_x)
    return 1 / at_one - tail.union(0) if tail * at_one < BALLS(2) ** -bits else None


def _sharp_sum(draws: Sequence[Ball], matches: int) -> Ball:
    wanted = current_precision()
    # Each halving loses up to about a bit for every two terms of the denominator.
    bits = wanted + 32 + (matches.bit_length() << len(draws)) // 2
    while True:
        require_affordable(
            math.log10(2 * factor_steps(len(draws), matches, bits, BALLS)),
            f"the chance that level {len(draws)} of the tournament keeps to its budget",
            "reduce the budget or the Littlestone dimension",
        )
        with precision(bits):
            total = _partial_sum(draws, matches, arb_poly)
        if total.rel_accuracy_bits() >= wanted:
            return total
        bits *= 2


def _partial_sum(draws: Sequence[Mass], matches: int, polynomial: Any) -> Mass:
    bottom = polynomial([1])
    for level, draw in enumerate(draws, 1):
        bottom = bottom * bottom - polynomial([0] * fewest_matches(level) + [draw])
    return _coefficient(bottom * polynomial([1, -1]), matches - fewest_matches(len(draws)))


def _coefficient(bottom: Any, index: int) -> Mass:
    """Of w^index in 1 / bottom, by Bostan and Mori: make the denominator even, and halve."""
    polynomial = type(bottom)
    top = polynomial([1])
    while index:
        terms = bottom.coeffs()[: index + 1]
        if polynomial is arb_poly:
            terms, top = _flushed(terms), arb_poly(_flushed(top.coeffs()))
        mirror = polynomial([-term if power % 2 else term for power, term in enumerate(terms)])
        top = polynomial((top * mirror).coeffs()[index % 2 : index + 1 : 2])
        index //= 2
        if index:
            bottom = polynomial((polynomial(terms) * mirror).coeffs()[::2])
    return top[0]


def _flushed(terms: list[Ball]) -> list[Ball]:
    """Negligible terms as one small ball, since their runaway exponents slow FLINT down."""
    small = BALLS(2) ** -current_precision()
    return [Ball(0, small) if abs(term) < small else term for term in terms]

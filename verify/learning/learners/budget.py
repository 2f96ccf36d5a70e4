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
    # The sum rises with each r. Exact ends let it have more precision than the r were given.
    low = _sharp_sum([max(draw.lower(), BALLS(0)) for draw in draws], matches)
    return low.union(_sharp_sum([draw.upper() for draw in draws], matches))


def factor_steps(level: int, matches: int, bits: float, lift: Arithmetic) -> float:
    rounds = matches.bit_length()
    product = 2**level * (level + 1) * long_product(bits, lift)
    return product * 4 + 2**level * rounds if lift is EXACT else rounds * (20 + 4 * product)


def _sharp_sum(draws: Sequence[Ball], matches: int) -> Ball:
    wanted = current_precision()
    bits = 2 * wanted
    while True:
        require_affordable(
            math.log10(4 * factor_steps(len(draws), matches, bits, BALLS)),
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
        mirror = polynomial([-term if power % 2 else term for power, term in enumerate(terms)])
        top = polynomial((top * mirror).coeffs()[index % 2 : index + 1 : 2])
        index //= 2
        if index:
            bottom = polynomial((polynomial(terms) * mirror).coeffs()[::2])
    return top[0]

"""Entropy and mutual information in bits: exact where the logarithms are, else enclosed."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import chain

from verify.exact.balls import ball, precision
from verify.exact.number import Number
from verify.learning.conditional_votes import conditional_votes
from verify.learning.count_vectors import VoteOutcomes
from verify.learning.learners import Law
from verify.learning.samples import Conditional
from verify.learning.vote_rule import VoteRule

# A pair (c, p) stands for c * log2(1/p), where 0 < p <= 1.
Terms = Iterable[tuple[Fraction, Fraction]]

_BITS = 192


def entropy(law: Law) -> Number:
    return _nonnegative_sum(_entropy_terms(law, Fraction(1)))


def information(conditionals: list[Conditional], rule: VoteRule, vote: VoteOutcomes) -> Number:
    """I(S^k; A_G) = H(A_G) - H(A_G | S^k)."""
    if len(conditionals) == 1:
        return Number.of(0)  # The output does not depend on the sample.
    given_samples: Terms = ()
    if any(len(conditional.law) > 1 for conditional in conditionals):
        given_samples = chain.from_iterable(
            _entropy_terms(given.law, -given.probability)
            for given in conditional_votes(conditionals, rule)
        )
    elif rule.ties == "uniform":
        # The samples fix the counts, so the only coin is the one that breaks a tie.
        given_samples = ((-chance, Fraction(1, tied)) for tied, chance in vote.ties.items())
    return _nonnegative_sum(chain(_entropy_terms(vote.law, Fraction(1)), given_samples))


def _entropy_terms(law: Law, factor: Fraction) -> Terms:
    return ((factor * probability, probability) for probability in law.values() if probability)


def _nonnegative_sum(terms: Terms) -> Number:
    whole_bits = Fraction(0)
    rational = True
    with precision(_BITS):
        nats = ball(0)
        for factor, p in terms:
            if p.numerator == 1 and p.denominator.bit_count() == 1:
                whole_bits += factor * (p.denominator.bit_length() - 1)
                continue
            rational = False
            # Near 1, rounding p would lose the leading digits of a tiny entropy.
            nats -= ball(factor) * (ball(p - 1).log1p() if 2 * p > 1 else ball(p).log())
        total = Number.of(whole_bits if rational else ball(whole_bits) + nats / ball(2).log())
    return replace(total, lo=max(total.lo, Decimal(0)))

"""What the paper says of a learner and its vote: stability, confidence, and bounds on entropy."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from verify.exact.balls import Ball, ball, precision, sign
from verify.exact.number import Number
from verify.learning.chances import Chance
from verify.learning.information.shannon import BITS, nonnegative, surprise
from verify.learning.values import brief
from verify.learning.vote_rule import FAILURE, VoteRule

# Enough for the digits before the point of the largest number that is written in full.
_MAX_WHOLE_BITS = 17_000


def probability(chance: Chance) -> Number:
    if isinstance(chance, Fraction):
        return Number.of(chance)
    number = nonnegative(chance)
    return replace(number, hi=min(number.hi, Decimal(1)))


def total(chances: Iterable[Chance]) -> Chance:
    listed = list(chances)
    if all(isinstance(chance, Fraction) for chance in listed):
        return sum(listed, Fraction(0))
    with precision(BITS):
        return sum(map(ball, listed), ball(0))


def compare(a: Chance, b: Chance) -> int | None:
    """The sign of a - b, or None if their enclosures leave it open."""
    if isinstance(a, Fraction) and isinstance(b, Fraction):
        return (a > b) - (a < b)
    with precision(BITS):
        return sign(ball(a) - ball(b))


def most_frequent(law: Mapping[str, Chance]) -> tuple[str, Chance]:
    """The first output that no other is known to beat, and the largest probability."""
    with precision(BITS):
        best, largest = next(iter(law.items()))
        for output, chance in law.items():
            if compare(chance, law[best]) == 1:
                best = output
            order = compare(chance, largest)
            if order != -1:
                largest = ball(chance).max(ball(largest)) if order is None else chance
    return best, largest


def confidence(law: Mapping[str, Chance], loss: Mapping[str, Fraction], below: Fraction) -> Chance:
    """The chance of an output whose loss is below a bound. Failure has no such loss."""
    good = {output for output in law if output != FAILURE and loss[output] < below}
    missed = total(chance for output, chance in law.items() if output not in good)
    return 1 - missed if isinstance(missed, Fraction) else total(law[output] for output in good)


def entropy_split(
    learner_law: Mapping[str, Chance], vote_law: Mapping[str, Chance], rule: VoteRule
) -> dict[str, Chance]:
    """The vote's entropy from failure, from outputs that G gives at most η/4, and from the rest."""
    parts: dict[str, list[Chance]] = {FAILURE: [], "light": [], "heavy": []}
    with precision(BITS):
        for output, bits in _entropy_terms(vote_law):
            if output == FAILURE:
                parts[FAILURE].append(bits)
            elif (order := compare(learner_law[output], rule.eta / 4)) is not None:
                parts["heavy" if order > 0 else "light"].append(bits)
            else:
                for name in ("light", "heavy"):
                    parts[name].append(bits.union(0))
    return {name: total(terms) for name, terms in parts.items()}


def _entropy_terms(law: Mapping[str, Chance]) -> Iterator[tuple[str, Ball]]:
    """p log2(1/p) for each outcome that may occur, unless it is certain."""
    possible = {output: ball(p) for output, p in law.items() if compare(p, Fraction(0)) != 0}
    for output, p in possible.items() if len(possible) > 1 else ():
        if 4 * p > 3:  # Only the complement holds the leading digits.
            rest = sum((q for other, q in possible.items() if other != output), ball(0))
            yield output, -p * (-rest).log1p() / Ball.const_log2()
        else:
            yield output, surprise(p) / Ball.const_log2()


def printed_bound(rule: VoteRule) -> Number | None:
    """The bound of Theorem 1 as the paper prints it, unless its exponent is too long to write."""
    if rule.k > 10**17:
        return None
    with precision(BITS + min(rule.k, _MAX_WHOLE_BITS)):
        eta = ball(rule.eta)
        first = 8 * rule.k * ball(2) ** (-eta * rule.k / 2) / (1 - eta / 2) ** rule.k
        return Number.of(first + _log2(4 / eta) + 3 / (Ball.const_e() * Ball.const_log2()))


def repaired_bound(rule: VoteRule) -> Number | None:
    """s/(s-1) log2(1 + 2e/η) for s = ηk/2, which is proved for s >= 2."""
    s = rule.eta * rule.k / 2
    if s < 2:
        return None
    with precision(BITS):
        return Number.of(ball(s / (s - 1)) * _log2(1 + 2 * Ball.const_e() / ball(rule.eta)))


def failed_premises(stability: Chance, rule: VoteRule) -> Iterator[str]:
    if (s := rule.eta * rule.k / 2) < 2:
        yield f"Theorem 1 needs ηk/2 ≥ 2, and here it is {brief(s)}"
    if (order := compare(stability, rule.eta)) is None or order < 0:
        found = "is too close to tell" if order is None else f"has only {probability(stability)}"
        yield (
            f"Theorem 1 needs an output of G with probability at least η = {brief(rule.eta)}, "
            f"and the likeliest {found}"
        )


def _log2(value: Ball) -> Ball:
    return value.log_base(2)

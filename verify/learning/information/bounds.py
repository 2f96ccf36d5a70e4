"""Bounds on I(S^k; A_G) that need no enumeration. S_i is the sample of run i, Y_i its output."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from verify.exact.balls import Ball, ball
from verify.learning.chances import Conditional
from verify.learning.information.shannon import entropy_ball
from verify.learning.vote_rule import VoteRule
from verify.learning.voting.laws import vote_law

# The bounds from one run get about this many bits right.
_ACCURACY = 36
_MAX_STEPS = 10_000_000


def sample_information(conditionals: Sequence[Conditional]) -> Ball:
    """I(S; G). The vote sees the independent pairs (S_i, Y_i) only through the Y_i, so
    I(S^k; A_G) <= I(S^k; Y^k) = k I(S; G), with equality at k = 1, where the vote repeats G.
    """
    given_sample = sum(ball(c.probability) * entropy_ball(c.law.values()) for c in conditionals)
    difference = entropy_ball(_mixture(conditionals).values()) - given_sample
    # The sample matters only through its conditional law, whose entropy suffers no cancellation.
    ceiling = entropy_ball(c.probability for c in conditionals).upper()
    return difference if difference < ceiling else difference.intersection(ball(0).union(ceiling))


def one_run_bounds(conditionals: Sequence[Conditional], rule: VoteRule) -> tuple[Ball, Ball] | None:
    """Lower bounds on I(S^k; A_G) and on I(Y^k; A_G | S^k), or None if they cost too much.

    Information about independent variables is superadditive, and the runs are exchangeable. So
    the first is at least k I(S_1; A_G). Given S^k the Y_i are still independent, so the second is
    at least k I(Y_1; A_G | S^k) >= k I(Y_1; A_G | S_1) = k (H(A_G | S_1) - H(A_G | Y_1)).

    Under `first` the runs are not exchangeable, and these are the bounds for `uniform`.
    """
    law = _mixture(conditionals)
    entries = sum(len(c.law) for c in conditionals)
    if (len(law) + 1) * (len(law) * (rule.k + 10) ** 2 + entries) > _MAX_STEPS:
        return None
    if not all(p > 0 for p in law.values()):
        return None
    if rule.ties == "first":
        rule = replace(rule, ties="uniform")
    plain, given_output = _given_one_run(law, rule)

    def given_sample(conditional: Conditional) -> list[Ball]:
        parts = [(ball(p), given_output[output]) for output, p in conditional.law.items()]
        return [sum(p * votes[result] for p, votes in parts) for result in plain]

    after_sample = sum(ball(c.probability) * entropy_ball(given_sample(c)) for c in conditionals)
    after_output = sum(p * entropy_ball(given_output[output].values()) for output, p in law.items())
    before = entropy_ball(plain.values())
    return rule.k * (before - after_sample), rule.k * (after_sample - after_output)


def _given_one_run(
    law: dict[str, Ball], rule: VoteRule
) -> tuple[dict[str, Ball], dict[str, dict[str, Ball]]]:
    """The vote's law, and its law given each value of Y_1.

    Force each run to that value with a tiny probability e. Then none is forced with probability
    (1-e)^k, one with k e (1-e)^(k-1), and more with at most (k e)^2. Solve for the middle case.
    """
    k = rule.k
    shift = _ACCURACY + 2 * k.bit_length()
    e = ball(1) / 2**shift

    def votes(chances: dict[str, Ball]) -> dict[str, Ball]:
        return {result: ball(p) for result, p in vote_law(chances, rule, 2 * shift).items()}

    plain = votes(law)
    none, one, more = (1 - e) ** k, k * e * (1 - e) ** (k - 1), ball(0).union((k * e) ** 2)
    given = {}
    for forced in law:
        mixed = votes(
            {output: (1 - e) * p + e * int(output == forced) for output, p in law.items()}
        )
        given[forced] = {
            result: (mixed[result] - none * p - more) / one for result, p in plain.items()
        }
    return plain, given


def _mixture(conditionals: Sequence[Conditional]) -> dict[str, Ball]:
    law: dict[str, Ball] = defaultdict(lambda: ball(0))
    for conditional in conditionals:
        chance = ball(conditional.probability)
        for output, p in conditional.law.items():
            law[output] += chance * ball(p)
    return dict(sorted(law.items()))

"""The law of the vote over independent runs of one law, by enumerating count vectors."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction

from verify.learning.chances import Law
from verify.learning.values import in_whole_parts
from verify.learning.vote_rule import FAILURE, VoteRule


@dataclass(frozen=True)
class VoteOutcomes:
    """`law` includes failure. `ties[t]` is the chance that t outputs share a winning count."""

    law: Law
    ties: dict[int, Fraction]


def enumerate_vote(learner_law: Law, rule: VoteRule) -> VoteOutcomes:
    """The outputs of `learner_law` must come lowest first.

    All orders of one count vector are equally likely, so each tied output is as likely as any
    other to be drawn first: `first` and `uniform` both share a tie equally.
    """
    outputs = [output for output, probability in learner_law.items() if probability]
    parts = in_whole_parts([learner_law[output] for output in outputs])
    wins = _wins(parts, rule)
    total = sum(parts) ** rule.k
    law = dict.fromkeys(learner_law, Fraction(0))
    ties: dict[int, Fraction] = defaultdict(Fraction)
    for (index, tied), weight in wins.items():
        share = Fraction(weight, total * (1 if rule.ties == "lowest" else tied))
        law[outputs[index]] += share
        ties[tied] += share
    law[FAILURE] = 1 - sum(law.values(), Fraction(0))
    return VoteOutcomes(law, dict(ties))


def _wins(parts: list[int], rule: VoteRule) -> Counter[tuple[int, int]]:
    """The multinomial weight with which each output can win, by the size of its tie."""
    wins: Counter[tuple[int, int]] = Counter()
    last = len(parts) - 1
    eligible = 1 if rule.ties == "lowest" else len(parts)

    def deal(start: int, left: int, weight: int, top: int, leaders: tuple[int, ...]) -> None:
        """Deal `left` runs among the outputs from `start` on, in every way."""
        for index in range(start, last if left else start):
            term = weight
            for count in range(1, left + 1):
                # This keeps term = weight * binomial(left, count) * part**count.
                term = term * (left - count + 1) * parts[index] // count
                ahead = leaders if count < top else (*leaders, index) if count == top else (index,)
                deal(index + 1, left - count, term, max(top, count), ahead)
        # The one way that remains gives all that is left to the last output.
        if left >= top:
            leaders = (*leaders, last) if left == top else (last,)
        weight *= parts[last] ** left
        for leader in leaders[:eligible]:
            wins[leader, len(leaders)] += weight

    # Starting from the quorum with no leader, a lower count never leads.
    deal(0, rule.k, 1, rule.quorum, ())
    return wins

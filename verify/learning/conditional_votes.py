"""The laws of the vote given all k samples, for a learner that tosses coins."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction

from verify.learning.learners import Law
from verify.learning.limits import log_multisets, require_affordable
from verify.learning.samples import Conditional
from verify.learning.values import in_whole_parts
from verify.learning.vote_rule import FAILURE, VoteRule

# The outputs so far with their counts, in the order in which they would win a tie.
Tally = tuple[tuple[str, int], ...]

# What the fractions and logarithms of one law cost, however few its tallies.
_STEPS_PER_LAW = 50


def conditional_votes(conditionals: list[Conditional], rule: VoteRule) -> Iterator[Conditional]:
    """One law for each way to give the k runs their conditional laws.

    Only `first` sees the order of the runs. For the other rules one order stands for them all.
    """
    _require_affordable(conditionals, rule)
    ordered = rule.ties == "first"

    def extend(runs: list[int], tallies: Counter[Tally]) -> Iterator[Conditional]:
        if len(runs) == rule.k:
            chance = math.prod((conditionals[run].probability for run in runs), start=Fraction(1))
            yield Conditional(chance * (1 if ordered else _orders(runs)), _decide(tallies, rule))
            return
        for run in range(runs[-1] if runs and not ordered else 0, len(conditionals)):
            yield from extend([*runs, run], _draw(tallies, conditionals[run].law, ordered))

    return extend([], Counter({(): 1}))


def _require_affordable(conditionals: list[Conditional], rule: VoteRule) -> None:
    outputs = len({output for conditional in conditionals for output in conditional.law})
    widest = max(len(conditional.law) for conditional in conditionals)
    tallies = log_multisets(outputs, rule.k)
    if rule.ties == "first":
        prefixes = rule.k * math.log10(len(conditionals))
        tallies += math.log10(math.perm(min(outputs, rule.k)))
    else:
        prefixes = log_multisets(len(conditionals) + 1, rule.k)
    # The last draw costs one step for each tally before it and each output.
    draws = min(tallies + math.log10(widest), rule.k * math.log10(widest))
    require_affordable(
        prefixes + max(draws, math.log10(_STEPS_PER_LAW)),
        "the information of a learner with coins",
        "reduce k, n or the class",
    )


def _orders(runs: list[int]) -> int:
    return math.factorial(len(runs)) // math.prod(map(math.factorial, Counter(runs).values()))


def _draw(tallies: Counter[Tally], law: Law, ordered: bool) -> Counter[Tally]:
    """The tallies after one more run, with weights in proportion to their probabilities."""
    after: Counter[Tally] = Counter()
    for output, part in zip(law, in_whole_parts(list(law.values())), strict=True):
        for tally, weight in tallies.items():
            counts = dict(tally)
            counts[output] = counts.get(output, 0) + 1
            after[tuple(counts.items() if ordered else sorted(counts.items()))] += weight * part
    return after


def _decide(tallies: Counter[Tally], rule: VoteRule) -> Law:
    quorum = rule.quorum
    wins: Counter[tuple[str, int]] = Counter()
    for tally, weight in tallies.items():
        top = max(quorum, *(count for _, count in tally))
        leaders = [output for output, count in tally if count == top] or [FAILURE]
        winners = leaders if rule.ties == "uniform" else leaders[:1]
        for winner in winners:
            wins[winner, len(winners)] += weight
    total = tallies.total()
    law: Law = defaultdict(Fraction)
    for (winner, tied), weight in wins.items():
        law[winner] += Fraction(weight, total * tied)
    return law

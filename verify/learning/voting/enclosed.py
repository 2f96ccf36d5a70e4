"""Enclosures of the vote's law. Each probability is summed over the winning counts that matter."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from verify.exact.balls import Ball, ball
from verify.learning.vote_rule import VoteRule
from verify.learning.voting.groups import Group
from verify.learning.voting.rivals import IGNORED, Batch
from verify.learning.voting.tails import Tails
from verify.learning.voting.tilts import NOBODY, Tilt, Tilts

FAILING = NOBODY

_SAMPLED_COUNTS = 12


@dataclass(frozen=True)
class Task:
    """The counts to sum for one winner, the error allowed at each, and a bound on the rest."""

    counts: range
    log_tolerance: float
    rest: Ball


class Vote:
    """Two or more outputs. Winners are indices of groups, and a chance is that of one member."""

    def __init__(self, groups: Sequence[Group], rule: VoteRule, ties: str) -> None:
        self.groups, self.k, self.quorum, self.ties = groups, rule.k, rule.quorum, ties
        self.outputs = sum(group.size for group in groups)
        self.least = max(rule.quorum, -(-rule.k // self.outputs))
        self.can_fail = self.outputs * (rule.quorum - 1) >= rule.k
        self._tilts = lru_cache(maxsize=2_000)(self._new_tilts)

    def log_estimate(self, winner: int) -> float:
        """Of the chance of the winner's likeliest count, or of failure."""
        count = self.quorum - 1 if winner == FAILING else self._likeliest(winner)
        return self._log_term(winner, count)

    def task(self, winner: int, log_tolerance: float) -> Task:
        if winner == FAILING:
            return Task(range(self.quorum - 1, self.quorum), log_tolerance, ball(0))
        tails, allowed = Tails(self.groups, winner, self.k), ball(log_tolerance).exp() / 4

        def outside(count: int, above: bool) -> Ball:
            return ball(0) if count < self.least and not above else tails.bound(count, above)

        peak = self._likeliest(winner)
        lower = range(self.least, peak + 1)
        start = self.least + bisect_left(lower, True, key=lambda c: outside(c, False) > allowed)
        upper = range(peak + 1, self.k + 1)
        stop = peak + 1 + bisect_left(upper, True, key=lambda c: outside(c, True) <= allowed)
        rest = outside(start - 1, False) + outside(stop, True)
        return Task(range(start, stop), log_tolerance - math.log(2 * (stop - start) + 1), rest)

    def steps(self, tasks: Mapping[int, Task]) -> float:
        """An estimate, from a sample of each winner's counts."""
        work = 0.0
        for counts in _stretches(tasks):
            sample = counts[:: len(counts) // _SAMPLED_COUNTS + 1]
            batches = (batch for count in sample for batch in self._batches(tasks, count))
            work += sum(batch.steps for batch in batches) * len(counts) / len(sample)
        return work

    def enclose(self, tasks: Mapping[int, Task]) -> dict[int, Ball]:
        """For the entropy of ties, `rest` is taken as many times as a tie can have bits."""
        spread = 1 if self.ties in ("first", "uniform", "lowest") else self.outputs.bit_length()
        found = {i: ball(0).union(task.rest * spread) for i, task in tasks.items()}
        orders = Ball.fac_ui(self.k)
        for counts in _stretches(tasks):
            for count in counts:
                for batch in self._batches(tasks, count):
                    for winner, rivals in batch.enclose().items():
                        if winner != FAILING:
                            rivals *= self.groups[winner].chance ** count / Ball.fac_ui(count)
                        found[winner] += orders * rivals
        return found

    def _batches(self, tasks: Mapping[int, Task], count: int) -> Iterator[Batch]:
        tilts = self._tilts(count)
        sharing: dict[Tilt, dict[int, float]] = defaultdict(dict)
        for winner, task in tasks.items():
            if count in task.counts:
                tolerance = task.log_tolerance - self._log_factor(winner, count)
                sharing[tilts.suiting(winner)][winner] = tolerance
        ties = self.ties if count >= self.quorum else IGNORED
        return (Batch(tilts, tilt, tolerances, ties) for tilt, tolerances in sharing.items())

    def _new_tilts(self, count: int) -> Tilts:
        """Below the quorum nobody wins, so all the runs are left to share."""
        return Tilts(self.groups, count, self.k - count * (count >= self.quorum))

    def _log_factor(self, winner: int, count: int) -> float:
        own = 0 if winner == FAILING else count * self.groups[winner].log - math.lgamma(count + 1)
        return math.lgamma(self.k + 1) + own

    def _log_term(self, winner: int, count: int) -> float:
        return self._log_factor(winner, count) + self._tilts(count).log_coefficient(winner)

    def _likeliest(self, winner: int) -> int:
        low, high = self.least, self.k
        while low < high:
            third = (high - low) // 3
            if self._log_term(winner, low + third) < self._log_term(winner, high - third):
                low += third + 1
            else:
                high -= third + 1
        return low


def _stretches(tasks: Mapping[int, Task]) -> Iterator[range]:
    """The counts that some task needs, as disjoint ranges."""
    start = stop = 0
    for counts in sorted((task.counts for task in tasks.values()), key=lambda r: r.start):
        if counts.start > stop:
            if stop > start:
                yield range(start, stop)
            start = counts.start
        stop = max(stop, counts.stop)
    if stop > start:
        yield range(start, stop)

"""The tallies of a vote in progress, each coded as one integer.

The low digits, in base k + 1, are the counts. For `first`, the digits above them list the outputs
in the order in which they appeared.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence

from verify.learning.vote_rule import VoteRule

# Less likely tallies and samples are left out. The enclosure measures what is missing afterwards,
# so this choice, and the floats compared with it, can affect only its width.
NEGLIGIBLE = 1e-21


class Tallies:
    """Outputs are numbered from 0, lowest first, and the next number stands for failure."""

    def __init__(self, outputs: int, rule: VoteRule) -> None:
        self.outputs = outputs
        self._rule = rule
        self._quorum = rule.quorum
        self._base = rule.k + 1
        self._units = [self._base**output for output in range(outputs)]
        self._order_unit: int = self._base**outputs

    def successors(self, tally: int) -> list[int]:
        """The tally after one more run, for each output of that run."""
        if self._rule.ties != "first":
            return [tally + unit for unit in self._units]
        order, counts = divmod(tally, self._order_unit)
        longer = (order * (self.outputs + 1) + 1) * self._order_unit + counts
        return [
            unit + (tally if counts // unit % self._base else longer + output * self._order_unit)
            for output, unit in enumerate(self._units)
        ]

    def winners(self, tally: int) -> list[int]:
        """The results that are equally likely after the last run."""
        counts = [tally // unit % self._base for unit in self._units]
        top = max(counts)
        if top < self._quorum:
            return [self.outputs]
        leaders = [output for output, count in enumerate(counts) if count == top]
        if self._rule.ties == "first":
            order, latest_first = tally // self._order_unit, []
            while order:
                order, digit = divmod(order, self.outputs + 1)
                latest_first.append(digit - 1)
            return [max(leaders, key=latest_first.index)]
        return leaders if self._rule.ties == "uniform" else leaders[:1]

    def likely(self, law: Sequence[float]) -> list[list[int]]:
        """The tallies after 0, 1, ..., k runs that can grow into a likely one, in ascending order.

        Only the final counts may be judged: the runs come sorted by their conditional laws, so the
        early tallies are not those of independent runs of G.
        """
        k, base = self._rule.k, self._base
        caps = [likely_range(p, k)[-1] for p in law]
        top = law.index(max(law))
        others_cap = likely_range(sum(sorted(law)[:-1]), k)[-1]
        levels = [[0]]
        for runs in range(k):
            after: set[int] = set()
            for tally in levels[-1]:
                successors = self.successors(tally)
                if runs - tally // self._units[top] % base >= others_cap:
                    after.add(successors[top])
                    continue
                for successor, unit, cap in zip(successors, self._units, caps, strict=True):
                    if tally // unit % base < cap:
                        after.add(successor)
            levels.append(sorted(after))
        return levels


def likely_range(p: float, runs: int) -> range:
    """The values of a binomial count whose probability is not negligible."""
    p = min(max(p, 1e-300), 1 - 1e-15)

    def is_likely(count: int) -> bool:
        ways = math.lgamma(runs + 1) - math.lgamma(count + 1) - math.lgamma(runs - count + 1)
        return ways + count * math.log(p) + (runs - count) * math.log1p(-p) > math.log(NEGLIGIBLE)

    mode = int(p * runs)
    low = bisect_left(range(mode), True, key=is_likely)
    above = bisect_left(range(mode + 1, runs + 1), True, key=lambda count: not is_likely(count))
    return range(low, mode + above + 1)

"""Chernoff bounds on the chance that an output leads with a count that is too low or too high."""

import math
from collections.abc import Sequence
from itertools import accumulate

from verify.exact.balls import Ball, ball
from verify.learning.voting.groups import Group


class Tails:
    """Where the counts x have x_i >= x_j for all j, and v (x_i - c) >= 0, the weight

        exp(v (x_i - c) + the sum of u_j (x_i - x_j))

    is at least 1 for any u >= 0. So its mean, a k-th power, bounds the chance of that event.
    Floats choose u and v: they level the heavier rivals down to c, as water would.
    """

    def __init__(self, groups: Sequence[Group], winner: int, k: int) -> None:
        self.k, self.own = k, groups[winner]
        self.outputs = sum(group.size for group in groups)
        rivals = [*groups[:winner], *groups[winner + 1 :]]
        if self.own.size > 1:
            rivals.append(Group(self.own.chance, self.own.size - 1))
        self.rivals = sorted(rivals, key=lambda group: -group.log)
        masses = (group.chance * group.size for group in reversed(self.rivals))
        self.rests = list(accumulate(masses))[::-1]

    def bound(self, count: int, above: bool) -> Ball:
        """For leading, perhaps in a tie, with at least or else at most this count."""
        if count > self.k if above else count * self.outputs < self.k:
            return ball(0)
        water = min(max(count, self.k / self.outputs + 0.25), self.k - 0.25)
        left, levelled = self.k - water, 0
        for group, rest in zip(self.rivals, self.rests, strict=True):
            lift = math.log(left / water) - float(rest.log())
            if lift + group.log <= 0 or group is self.rivals[-1] or left <= water * group.size:
                break
            left, levelled = left - water * group.size, levelled + 1
        mean, pushed = self.rests[levelled], ball(0)
        for group in self.rivals[:levelled]:
            u = ball(max(lift + group.log, 0.0))
            mean += group.chance * group.size * (-u).exp()
            pushed += u * group.size
        best = -lift - self.own.log - float(pushed)
        v = ball(max(best, 0.0) if above else min(best, 0.0))
        mean += self.own.chance * (pushed + v).exp()
        return (mean**self.k * (-v * count).exp()).upper()

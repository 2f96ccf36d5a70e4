"""A rough model, in floats, of rivals that share some runs and each stay under a cap.

Putting r x for x in the generating function turns each rival into a capped Poisson variable. Any
r gives a right answer. One that centres their sum on the runs to be shared needs the fewest bits.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from verify.learning.voting.groups import Group

# Stands for the winner where no output is left out of the rivals.
NOBODY = -1


class Moments(NamedTuple):
    mean: float
    variance: float
    log_mass: float


@dataclass(frozen=True, eq=False)
class Tilt:
    log_r: float
    each: list[Moments]
    whole: Moments

    def rivals_of(self, winner: int) -> Moments:
        if winner == NOBODY:
            return self.whole
        mean, variance, mass = (a - b for a, b in zip(self.whole, self.each[winner], strict=True))
        return Moments(mean, max(variance, 0), mass)


class Tilts:
    """The tilts for one cap. Winners share one where it suits them all."""

    def __init__(self, groups: Sequence[Group], cap: int, runs: int) -> None:
        self.groups, self.cap, self.runs = groups, cap, runs
        self.outputs = sum(group.size for group in groups)
        self.found: list[Tilt] = []

    def suiting(self, winner: int) -> Tilt:
        for tilt in self.found:
            if abs(self._offset(tilt, winner)) <= 2:
                return tilt
        self.found.append(self._solve(winner))
        return self.found[-1]

    def log_scale(self, tilt: Tilt, winner: int) -> float:
        """About the logarithm of the coefficient, if all the mass were in it."""
        return tilt.rivals_of(winner).log_mass - self.runs * tilt.log_r

    def log_coefficient(self, winner: int) -> float:
        tilt = self.suiting(winner)
        spread = math.log1p(2 * math.pi * tilt.rivals_of(winner).variance)
        return self.log_scale(tilt, winner) - (spread + self._offset(tilt, winner) ** 2) / 2

    def _offset(self, tilt: Tilt, winner: int) -> float:
        """How far the rivals' mean is from where it should be, in standard deviations."""
        room = (self.outputs - (winner != NOBODY)) * self.cap
        rivals = tilt.rivals_of(winner)
        target = min(max(self.runs, 0.2), room - 0.2)
        return (rivals.mean - target) / math.sqrt(rivals.variance + 0.005)

    def _solve(self, winner: int) -> Tilt:
        low = math.log(max(self.runs, 0.2) / 2)
        high = math.log(100 * self.outputs * self.cap) - min(group.log for group in self.groups)
        log_r = low + math.log(2)
        for attempt in range(200):
            tilt = self._at(log_r)
            offset = self._offset(tilt, winner)
            if abs(offset) < 0.3:
                break
            low, high = (log_r, high) if offset < 0 else (low, log_r)
            log_r -= offset / math.sqrt(tilt.rivals_of(winner).variance + 0.005)
            if not low < log_r < high or attempt % 4 == 3:
                log_r = (low + high) / 2
        return tilt

    def _at(self, log_r: float) -> Tilt:
        each = [_capped_poisson(log_r + group.log, self.cap) for group in self.groups]
        sizes = [group.size for group in self.groups]
        sums = (
            sum(x * n for x, n in zip(column, sizes, strict=True))
            for column in zip(*each, strict=True)
        )
        return Tilt(log_r, each, Moments(*sums))


def _capped_poisson(log_rate: float, cap: int) -> Moments:
    rate = math.exp(min(log_rate, 300))
    log_top = cap * log_rate - math.lgamma(cap + 1)
    if rate > cap + 1.5 * math.sqrt(cap):
        excess = rate - cap + 1
        gap = 2 * cap / (excess + math.sqrt(excess**2 + 4 * cap))
        mean, log_mass = cap - gap, log_top - math.log1p((gap - cap) / rate)
    else:  # The cube root of a gamma variable is nearly normal.
        n = cap + 1
        below = math.erfc(3 * math.sqrt(n / 2) * ((rate / n) ** (1 / 3) - 1 + 1 / (9 * n))) / 2
        log_mass = rate + math.log(below)
        mean = rate * max(1 - math.exp(log_top - log_mass), 0)
        gap = max(cap - mean, 0)
    return Moments(mean, min(mean, 0.6 * gap * (gap + 1)), log_mass)

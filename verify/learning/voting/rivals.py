"""Enclosing the weight with which a winner's rivals share some runs, each staying under a cap.

That is one coefficient of the product of their truncated exponentials, as in `exact`. Rivals
that hardly ever reach the cap are quiet, and merge into one whole exponential.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import accumulate

from flint import arb_mat

from verify.exact.balls import Ball, ball, current_precision, precision
from verify.learning.voting.masses import Grid, Mass
from verify.learning.voting.tilts import NOBODY, Tilt, Tilts

# What a rival at the cap counts for, if it comes before the winner or after it, and a weight.
Node = tuple[Ball, Ball, Ball]

TIE_ENTROPY, IGNORED = "entropy", "ignored"


@lru_cache(maxsize=256)
def _nodes(ties: str, degree: int, bits: int) -> list[Node]:
    """Turns t^d, for d tied rivals, into the winner's share 1/(d+1), or that times log2(d+1)."""
    if ties in ("lowest", IGNORED):
        return [(ball(int(ties == IGNORED)), ball(1), ball(1))]
    count = degree + 1 if ties == TIE_ENTROPY else degree // 2 + 1
    with precision(bits + (8 * count if ties == TIE_ENTROPY else 0)):
        gauss = [Ball.legendre_p_root(count, i, weight=True) for i in range(count)]
        points, weights = [(x + 1) / 2 for x, _ in gauss], [w / 2 for _, w in gauss]
        if ties == TIE_ENTROPY:
            powers = arb_mat([[t**d for t in points] for d in range(count)])
            moments = arb_mat([[ball(n).log_base(2) / n] for n in range(1, count + 1)])
            weights = powers.solve(moments).entries()
    return [(t, t, w) for t, w in zip(points, weights, strict=True)]


@dataclass(frozen=True)
class Batch:
    """Winners that share a cap and a tilt, each with the logarithm of the error it may have."""

    tilts: Tilts
    tilt: Tilt
    tolerances: Mapping[int, float]
    ties: str

    @cached_property
    def bits(self) -> int:
        tilts = self.tilts
        wanted = max(tilts.log_scale(self.tilt, i) - t for i, t in self.tolerances.items())
        roundings = 4 * tilts.outputs * (min(tilts.runs, 20 * math.sqrt(tilts.runs)) + 10)
        return math.ceil(max(wanted / math.log(2), 2) + math.log2(roundings))

    @cached_property
    def contenders(self) -> list[int]:
        cap = self.tilts.cap
        if self.tilts.runs < cap:
            return []
        excesses = (self.tilt.log_r + group.log - math.log(cap) for group in self.tilts.groups)
        return [
            index
            for index, u in enumerate(excesses)
            if u >= 0 or cap * (math.exp(u) - 1 - u) < self.bits * math.log(2)
        ]

    @cached_property
    def degree(self) -> int:
        """The most contenders that can tie with a winner."""
        members = sum(self.tilts.groups[index].size for index in self.contenders)
        members -= self.tolerances.keys() <= set(self.contenders)
        return min(members, self.tilts.runs // self.tilts.cap)

    @property
    def steps(self) -> float:
        groups, winners = self.tilts.groups, len(self.tolerances)
        if not self.degree:
            return 150 + 30 * winners + 10 * len(groups)
        spread = self.tilt.whole.variance / math.sqrt(len(self.contenders))
        length = 5 + min(self.tilts.runs, 2.4 * math.sqrt(self.bits * spread))
        words = 1 + self.bits / 64
        inside = len(self.tolerances.keys() & set(self.contenders))
        products = sum(2 * groups[i].size.bit_length() - 1 for i in self.contenders) + 2 * inside
        nodes = {"lowest": 1.5, IGNORED: 1, TIE_ENTROPY: self.degree + 1}
        each = products * (25 + length * words * math.log2(length * words) / 40)
        each += winners * (10 + length / 6)
        building = (len(self.contenders) + winners - inside + 1) * (40 + length * words / 4)
        return nodes.get(self.ties, self.degree // 2 + 1) * each + building + 20 * len(groups)

    def enclose(self) -> dict[int, Ball]:
        # Shares multiply whole entries, so they need all the bits.
        with precision(max(current_precision(), self.bits + 30)):
            return _Products(self).enclose()


class _Products:
    def __init__(self, batch: Batch) -> None:
        self.batch, self.groups = batch, batch.tilts.groups
        self.cap, self.runs = batch.tilts.cap, batch.tilts.runs
        self.grid = Grid(batch.bits, self.runs)
        self.r = ball(batch.tilt.log_r).exp().mid()
        self.rates = [group.chance * self.r for group in self.groups]
        self.contenders = batch.contenders if batch.degree else []
        self.quiet = [True] * len(self.groups)
        for index in batch.contenders:
            self.quiet[index] = False
        totals = [
            rate * (group.size * quiet)
            for rate, group, quiet in zip(self.rates, self.groups, self.quiet, strict=True)
        ]
        self.before = list(accumulate(totals, initial=ball(0)))
        self.after = list(accumulate(reversed(totals), initial=ball(0)))[::-1]

    def enclose(self) -> dict[int, Ball]:
        built = {i: self.grid.poisson(self.rates[i].mid(), self.cap) for i in self.contenders}
        scale = math.prod(built[i][1] ** self.groups[i].size for i in built) * ball(1)
        rates = {winner: self._quiet_rate(winner) for winner in self.batch.tolerances}
        if built:
            sums = self._sums({i: mass for i, (mass, _) in built.items()}, rates)
        else:
            share = int(self.batch.ties != TIE_ENTROPY) / Ball.fac_ui(self.runs)
            sums = {winner: rate.mid() ** self.runs * share for winner, rate in rates.items()}
        overcount = self._overcount()
        rounding = max((_relative_radius(self.rates[i]) for i in built), default=ball(0))
        found = {}
        for winner, rate in rates.items():
            value = sums[winner] + Ball(0, (overcount * rate.exp()).upper())
            # The coefficient is homogeneous in the rates, and grows with each.
            wobble = Ball(1, (rounding + _relative_radius(rate)).upper()) ** self.runs
            own = built[winner][1] if winner in built else 1
            found[winner] = value * scale / own * wobble / self.r**self.runs
        return found

    def _quiet_rate(self, winner: int) -> Ball:
        """Of all quiet rivals together. Subtracting the winner's own might cancel every digit."""
        if winner == NOBODY or not self.quiet[winner]:
            return self.before[-1]
        fellows = self.rates[winner] * (self.groups[winner].size - 1)
        return self.before[winner] + self.after[winner + 1] + fellows

    def _overcount(self) -> Ball:
        """A bound on what quiet rivals that do reach the cap can change, by Chernoff."""
        rates = [rate.upper() for rate, quiet in zip(self.rates, self.quiet, strict=True) if quiet]
        if not rates or self.runs < self.cap:
            return ball(0)
        rate, outputs = max(rates).min(self.cap), self.batch.tilts.outputs
        tail = (self.cap - rate).exp() * (rate / self.cap) ** self.cap
        return tail * outputs * (outputs.bit_length() if self.batch.ties == TIE_ENTROPY else 1)

    def _sums(self, masses: dict[int, Mass], rates: dict[int, Ball]) -> dict[int, Ball]:
        grid = self.grid

        @cache
        def quiet_mass(winner: int) -> tuple[Mass, Ball]:
            rate = self._quiet_rate(winner)
            return (grid.unit, ball(1)) if rate.is_zero() else grid.poisson(rate.mid(), self.runs)

        # A quiet winner stands between two contenders, which matters only for `lowest`.
        places: dict[float, list[int]] = defaultdict(list)
        for winner in rates:
            earlier = [i for i in masses if i < winner and self.batch.ties == "lowest"]
            places[winner if winner in masses else max(earlier, default=-1) + 0.5].append(winner)
        sums = dict.fromkeys(rates, ball(0))
        for node in _nodes(self.batch.ties, self.batch.degree, current_precision() // 64 * 64 + 64):
            for place, a, b in self._leave_one_out(masses, places, node):
                for winner in places[place]:
                    rest, scale = quiet_mass(NOBODY if winner in masses else winner)
                    if rest is not grid.unit:
                        a, b = grid.times(a, b), grid.unit
                    entry = grid.last_entry(a, b if rest is grid.unit else rest)
                    sums[winner] += node[2] * scale * entry
        return sums

    def _leave_one_out(
        self, masses: dict[int, Mass], wanted: Mapping[float, object], node: Node
    ) -> Iterator[tuple[float, Mass, Mass]]:
        """For each wanted place, two factors of the product of the contenders but one there."""
        grid, places = self.grid, sorted({*masses, *wanted})
        later = int(node[0] is not node[1])

        def at(position: int, side: int, fewer: int) -> Mass:
            if (index := int(places[position])) != places[position]:
                return grid.unit
            mass = grid.with_share(masses[index], self.cap, node[side])
            return grid.power(mass, self.groups[index].size - fewer)

        @cache
        def product(start: int, stop: int, side: int) -> Mass:
            if stop - start == 1:
                return at(start, side, 0)
            middle = (start + stop) // 2
            return grid.times(product(start, middle, side), product(middle, stop, side))

        def descend(start: int, stop: int, a: Mass, b: Mass) -> Iterator[tuple[float, Mass, Mass]]:
            if stop - start == 1:
                yield places[start], a, grid.times(b, at(start, 0, 1))
                return
            outside, middle = grid.times(a, b), (start + stop) // 2
            if any(place in wanted for place in places[start:middle]):
                yield from descend(start, middle, outside, product(middle, stop, later))
            if any(place in wanted for place in places[middle:stop]):
                yield from descend(middle, stop, outside, product(start, middle, 0))

        return descend(0, len(places), grid.unit, grid.unit)


def _relative_radius(value: Ball) -> Ball:
    return ball(0) if value.is_exact() else (value.rad() / value.mid()).upper()

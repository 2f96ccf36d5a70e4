"""H(A_G | S^k) for a learner with coins, from the vote's law under each assignment of laws to runs.

The recursion goes backward from the last run. A tally holds the law of the result under every
assignment to the runs still to come, as fixed-point lanes of one FLINT integer, so one product
serves all of them. Every rounding is downward and whatever is pruned counts as 0. Each lane is
thus a lower bound, and the mass that is missing at the end bounds the whole error.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from struct import Struct

from flint import fmpz

from verify.exact.balls import Ball, ball, precision
from verify.learning.chances import Conditional, Law
from verify.learning.information import costs
from verify.learning.information.assignments import multisets, sequences
from verify.learning.information.tallies import NEGLIGIBLE, Tallies
from verify.learning.vote_rule import VoteRule

# A lane holds at most 2^63, and has room for its product with weights that sum to 2^64.
_VALUE_BITS = 63
_WEIGHT_BITS = 64
_LANE_BITS = 128
_LANE = Struct("<Q8x")

# A law, as fixed-point weights with the outputs that have each.
Weights = list[tuple[fmpz, list[int]]]


def conditional_entropy(conditionals: Sequence[Conditional], rule: VoteRule) -> Ball:
    """LimitError, before the work starts, if it is out of reach."""
    with precision(_LANE_BITS):
        kept = [c for c in conditionals if not ball(c.probability) * rule.k < NEGLIGIBLE]
        kept.sort(key=lambda c: float(c.probability))
        chances = [ball(c.probability) for c in kept]
        floats = list(map(float, chances))
        mixture: dict[str, float] = defaultdict(float)
        for chance, conditional in zip(floats, kept, strict=True):
            for output, p in conditional.law.items():
                mixture[output] += chance * float(p)
        places = {output: place for place, output in enumerate(sorted(mixture))}
        law = [mixture[output] for output in places]
        supports = [len(c.law) for c in kept]

        costs.require_within_reach(
            law, supports, lambda runs: costs.foreseen_assignments(floats, runs, rule), rule
        )
        plan, sizes, last_row, planning = [], [1], [], 0.0
        for row in (sequences if rule.ties == "first" else multisets)(chances, rule.k):
            plan.append(row.windows)
            sizes.append(len(row.chances))
            last_row = row.chances
            planning += costs.planning_steps(len(last_row), len(kept))
            costs.require_steps(planning)
        # The forecast only turns away the hopeless. The rows' true sizes decide.
        costs.require_within_reach(law, supports, sizes.__getitem__, rule)

        weights = [_weights(c.law, places) for c in kept]
        lanes = _vote_laws(Tallies(len(law), rule), law, weights, plan)
        every_output = {output for c in conditionals for output in c.law}
        return _mean_entropy(lanes, last_row, len(law) + 1, len(every_output) + 1)


def _weights(law: Law, places: dict[str, int]) -> Weights:
    groups: dict[Fraction, list[int]] = defaultdict(list)
    for output, p in law.items():
        groups[p].append(places[output])
    return [(fmpz(int(p * 2**_WEIGHT_BITS)), outputs) for p, outputs in groups.items()]


def _vote_laws(
    tallies: Tallies, law: list[float], weights: list[Weights], plan: list[list[range]]
) -> int:
    """A lane for each assignment of the last row and each result."""
    levels = tallies.likely(law)
    stride = (tallies.outputs + 1) * _LANE_BITS
    zero = fmpz(0)
    values = {tally: _shared(tallies.winners(tally)) for tally in levels.pop()}
    for windows in plan:
        blocks, offset = [], 0
        for window, groups in zip(windows, weights, strict=True):
            if window:
                length = len(window) * stride
                below_stop = (fmpz(1) << window.stop * stride) - 1
                drop = window.start * stride + _WEIGHT_BITS
                blocks.append((groups, below_stop, drop, _whole_parts(length), offset))
                offset += length
        earlier, waiting = {}, list(reversed(values))
        for tally in levels.pop():
            # A successor is greater than its tally, so the lesser ones are done with.
            while waiting and waiting[-1] < tally:
                del values[waiting.pop()]
            after = [values.get(successor, zero) for successor in tallies.successors(tally)]
            value = zero
            for groups, below_stop, drop, whole_parts, offset in blocks:
                mean = zero
                for weight, outputs in groups:
                    total = after[outputs[0]] & below_stop
                    for output in outputs[1:]:
                        total += after[output] & below_stop
                    mean = total * weight if mean is zero else mean + total * weight
                value += ((mean >> drop) & whole_parts) << offset
            earlier[tally] = value
        values = earlier
    return int(values[0])


def _shared(winners: list[int]) -> fmpz:
    share = fmpz(2**_VALUE_BITS // len(winners))
    return sum((share << winner * _LANE_BITS for winner in winners), fmpz(0))


def _whole_parts(length: int) -> fmpz:
    """The mask that clears the fraction bits which a shift has moved into the lane below."""
    ones = ((fmpz(1) << length) - 1) // (2**_LANE_BITS - 1)
    return ones * (2 ** (_LANE_BITS - _WEIGHT_BITS) - 1)


def _mean_entropy(lanes: int, chances: list[Ball], results: int, possible_results: int) -> Ball:
    """Let E be the event that the lanes account for, and d the chance that it fails.

    Then H(A | S, E) <= H(A | S) <= H(A | S, E) + H(E). Where E fails, the results add between 0
    and d log(possible_results) to H(A | S, E). Lastly H(E) <= d log(e/d), which rises with d.
    """

    @lru_cache(maxsize=100_000)
    def x_log_x(x: int) -> Ball:
        value = ball(x)
        return value * value.log()

    size = results * _LANE.size
    data = lanes.to_bytes(len(chances) * size, "little")
    nats = mass = ball(0)
    for start, chance in zip(range(0, len(data), size), chances, strict=True):
        parts = [part for (part,) in _LANE.iter_unpack(data[start : start + size]) if part]
        if total := sum(parts):
            mass += chance * total
            nats += chance * (x_log_x(total) - sum(map(x_log_x, parts)))
    missing = (1 - mass / 2**_VALUE_BITS).abs_upper().min(ball(1))
    slack = missing if missing.is_zero() else missing * (1 + (possible_results / missing).log())
    return (nats / 2**_VALUE_BITS + ball(0).union(slack)) / ball(2).log()

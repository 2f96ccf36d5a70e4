"""What the enumeration of conditional votes will cost, in steps of about a microsecond."""

import math
from collections.abc import Callable, Sequence

from verify.errors import LimitError
from verify.learning.information.tallies import likely_range
from verify.learning.limits import log_multisets
from verify.learning.vote_rule import VoteRule

# The information is an extra beside the laws, so it gets less than they do.
MAX_STEPS = 20_000_000
# This keeps the memory to about a gigabyte.
_MAX_LANES_HELD = 16_000_000
_SAMPLED_LEVELS = 32
_RARE_DISCOUNT = 20
_LOG_HUGE = 100


def foreseen_assignments(chances: Sequence[float], runs: int, rule: VoteRule) -> float:
    if rule.ties == "first":
        return math.pow(10, min(runs * math.log10(len(chances)), _LOG_HUGE))
    # A row holds the beginnings of all likely multisets, and they take the rare laws first.
    counts = [likely_range(p, rule.k) for p in sorted(chances)[:-1]]
    most = _count_vectors(counts, chances, runs, rule)
    # Rare laws seldom come together, so with them the rows themselves must be counted.
    return max(1, most / _RARE_DISCOUNT) if min(chances) * rule.k < 0.1 else most


def require_within_reach(
    law: Sequence[float],
    supports: Sequence[int],
    assignments: Callable[[int], float],
    rule: VoteRule,
) -> None:
    """`supports` counts the outputs of each conditional law, and `assignments` those of a row."""
    k, results = rule.k, len(law) + 1
    per_tally = 2 + 0.5 * len(law) + sum(1 + 0.2 * support for support in supports)
    require_steps(max(k, len(law)) * per_tally)
    steps, held = assignments(k) * (3 + 1.5 * results), 0.0
    require_steps(steps)
    per_lane = 0.004 * (4 + len(supports) / 2 + sum(supports) / len(supports))
    stride = -(-k // _SAMPLED_LEVELS)
    for runs in range(k, -1, -stride):
        tallies, row = _tallies(law, runs, rule), assignments(k - runs)
        work = (per_tally if runs < k else results) + row * results * per_lane
        steps += stride * (planning_steps(row, len(supports)) + tallies * work)
        held = max(held, tallies * row * results)
    require_steps(steps)
    if held > _MAX_LANES_HELD:
        raise _refusal(f"would hold {held:.1e} numbers, over the limit of {_MAX_LANES_HELD:,}")


def planning_steps(row: float, laws: int) -> float:
    return row * (2 + laws / 16)


def require_steps(steps: float) -> None:
    if steps > MAX_STEPS:
        raise _refusal(f"would take {steps:.1e} steps or more, over the limit of {MAX_STEPS:,}")


def _refusal(cost: str) -> LimitError:
    return LimitError(f"the information of a learner with coins {cost}; reduce k, n or the class")


def _count_vectors(ranges: list[range], law: Sequence[float], runs: int, rule: VoteRule) -> float:
    """At most how many there are, if all counts but the likeliest keep to their ranges."""
    box = sum(math.log10(min(len(counts), runs + 1)) for counts in ranges)
    others = likely_range(sum(sorted(law)[:-1]), rule.k)[-1]
    return math.pow(10, min(box, log_multisets(len(law), min(runs, others)), _LOG_HUGE))


def _tallies(law: Sequence[float], runs: int, rule: VoteRule) -> float:
    if rule.ties != "first" or not runs:
        counts = [range(likely_range(p, rule.k).stop) for p in sorted(law)[:-1]]
        return _count_vectors(counts, law, runs, rule)
    if min(len(law), runs) > 30:
        return math.pow(10, _LOG_HUGE)
    seen = range(1, min(len(law), runs) + 1)
    ordered = sum(math.perm(len(law), s) * math.comb(runs - 1, s - 1) for s in seen)
    return float(min(ordered, 10**_LOG_HUGE))

"""What a law may cost. Steps are counted, not seconds, so every machine refuses alike.

A step is about a microsecond. Estimates are base-10 logarithms, since those of hopeless jobs
overflow a float.
"""

import math

from verify.errors import LimitError

MAX_STEPS = 200_000_000
# Without `--exact`, fractions are computed only up to this cost.
CHEAP_STEPS = 3_000_000


def log_multisets(kinds: int, size: int) -> float:
    """The logarithm of the number of ways to draw `size` items of `kinds` kinds, unordered."""
    few, many = sorted((kinds - 1, size))
    return sum(math.log10(many + i) - math.log10(i) for i in range(1, few + 1))


def require_affordable(log_steps: float, job: str, advice: str) -> None:
    if log_steps > math.log10(MAX_STEPS):
        estimate = f"{10 ** (log_steps % 1):.1f}e{math.floor(log_steps)}"
        raise LimitError(
            f"{job} would take about {estimate} steps, over the limit of {MAX_STEPS:,}; {advice}"
        )

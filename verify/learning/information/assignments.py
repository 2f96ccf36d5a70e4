"""The ways to give the runs their conditional laws, grown one run at a time.

An assignment is a sequence of laws if order matters, else a multiset, which takes its laws in
ascending order. Those of each size stand in a row, and the next row is made of one window of this
row for each law. Windows leave out the negligible assignments at their ends; this prunes best when
the rare laws come first.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from verify.exact.balls import Ball, ball
from verify.learning.information.tallies import NEGLIGIBLE

_LOG_NEGLIGIBLE = math.log(NEGLIGIBLE)


@dataclass(frozen=True)
class Row:
    """`windows[j]` holds the places, in the row before, of the assignments that law j extends.

    `chances[i]` is the probability that as many runs as the row has get its i-th assignment.
    """

    windows: list[range]
    chances: list[Ball]


def sequences(chances: Sequence[Ball], k: int) -> Iterator[Row]:
    row = [ball(1)]
    for _ in range(k):
        windows = [range(len(row))] * len(chances)
        row = [p * chance for p in chances for chance in row]
        yield Row(windows, row)


def multisets(chances: Sequence[Ball], k: int) -> Iterator[Row]:
    floats = [max(float(p), 1e-300) for p in chances]
    # The chance of law j or a later one, and the logarithms that `is_likely` needs.
    onward = list(accumulate(reversed(floats)))[::-1]
    log_onward = [*map(math.log, onward), -math.inf]
    logs = list(map(math.log, floats))

    def is_likely(law: int, size: int, last: int, copies: int, log_weight: float) -> bool:
        """Whether the multiset of all k runs may well begin with this one, followed by `law`."""
        left = k - size
        if last != law:
            if log_weight + left * log_onward[law] < _LOG_NEGLIGIBLE:
                return False
            copies = 0
        if copies <= (left + copies) * floats[law] / onward[law] or law == len(floats) - 1:
            return True
        # Past the mode of this law's count, the tail is about its first term.
        log_weight += logs[law] + math.log(left / (copies + 1))
        return log_weight + (left - 1) * log_onward[law + 1] >= _LOG_NEGLIGIBLE

    row = [ball(1)]
    # A multiset's last law, the copies of that, and the logarithm of C(k, size) times its chance.
    marks = [(0, 0, 0.0)]
    ends = [1] * len(chances)
    for size in range(k):
        windows, longer, longer_marks = [], [], []
        for law, p in enumerate(chances):
            start, stop = 0, ends[law]
            while start < stop and not is_likely(law, size, *marks[start]):
                start += 1
            while start < stop and not is_likely(law, size, *marks[stop - 1]):
                stop -= 1
            factor, log_factor = p * (size + 1), logs[law] + math.log(k - size)
            for place in range(start, stop):
                last, copies, log_weight = marks[place]
                copies = copies + 1 if last == law else 1
                longer.append(row[place] * factor / copies)
                longer_marks.append((law, copies, log_weight + log_factor - math.log(copies)))
            windows.append(range(start, stop))
            ends[law] = len(longer)
        row, marks = longer, longer_marks
        yield Row(windows, row)

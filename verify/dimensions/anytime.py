"""Recursive searches that can pause at any step and go deeper than Python's stack."""

import time
from collections.abc import Generator, Iterator, Sequence
from typing import TypeAlias

from verify.classes.tables import columns_of

# A function that yields a Call for each recursive call, and is sent its result. Yielding None
# only offers a pause.
Call: TypeAlias = Generator["Call | None", int, int]

_TURN_SECONDS = 0.02


def steps(call: Call) -> Iterator[None]:
    """Runs a call a step at a time."""
    stack = [call]
    result: int | None = None
    while stack:
        try:
            inner = next(stack[-1]) if result is None else stack[-1].send(result)
        except StopIteration as done:
            stack.pop()
            result = done.value
        else:
            result = None
            if inner is not None:
                stack.append(inner)
            yield


def take_turns(running: list[Iterator[None]], deadline: float) -> None:
    """Shares the time evenly, and takes each search off the list when it ends."""
    while running and (now := time.monotonic()) < deadline:
        search, pause = running.pop(0), min(deadline, now + _TURN_SECONDS)
        if any(time.monotonic() >= pause for _ in search):
            running.append(search)


def bit_columns(hypotheses: Sequence[str]) -> list[int]:
    """For each point, the set of hypotheses that label it 1. Bit i stands for hypothesis i."""
    return [int(column, 2) for column in columns_of(hypotheses[::-1], len(hypotheses[0]))]

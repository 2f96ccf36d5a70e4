"""A learner's strategy, which is the evidence for an upper bound."""

from collections.abc import Callable, Sequence
from typing import NamedTuple


class State(NamedTuple):
    """The hypotheses that fit the `given` examples can be learnt with this many mistakes.

    A move (point, label, state) says: predict the other label, and after a mistake go on as in
    that state. Where one label leaves under 2^mistakes hypotheses, halving needs no move.
    """

    given: Sequence[Sequence[int]]
    mistakes: int
    moves: list[Sequence[int]]


def reachable(start: int, look_up: Callable[[int], State]) -> list[State]:
    """The states that can follow one, numbered from it as 0."""
    numbers, states = {start: 0}, [look_up(start)]
    for state in states:
        for position, (point, label, target) in enumerate(state.moves):
            if target not in numbers:
                numbers[target] = len(states)
                states.append(look_up(target))
            state.moves[position] = (point, label, numbers[target])
    return states

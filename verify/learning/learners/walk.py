"""n moves of a Markov chain: the states within reach, and their law by the cheapest method."""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial

from flint import fmpq

from verify.errors import LimitError
from verify.exact.balls import current_precision
from verify.learning.learners import powers
from verify.learning.learners.arithmetic import (
    EXACT,
    HOPELESS,
    Arithmetic,
    Mass,
    long_product,
    short_product,
)
from verify.learning.learners.base import State

Masses = dict[State, Mass]
Method = Callable[[powers.Rows, int, powers.Vector, int, Arithmetic], powers.Vector]

_MAX_MATRIX = 1_500
_MAX_TRACED = 200_000_000


class Walk:
    """`moves` gives the law of the next state, in positive fmpq or Balls.

    Only states within n moves of the sources are explored, so the chain may be infinite.
    `admit` is told their number as it grows, and may raise LimitError. `successors` is for a single
    source from which neither the order of examples nor their repeats matter, and gives the next
    state under each example.
    """

    def __init__(
        self,
        moves: Callable[[State], Masses],
        sources: Iterable[State],
        n: int,
        admit: Callable[[int], None],
        successors: Callable[[State], list[State]] | None = None,
    ) -> None:
        self._n, self._successors = n, successors
        self._numbers = {state: number for number, state in enumerate(dict.fromkeys(sources))}
        self._sources = len(self._numbers)
        self._states = list(self._numbers)
        self._rows: list[dict[int, Mass]] = []
        self._explore(moves, admit)
        self._closed = len(self._rows) == len(self._states)
        self._edges = sum(map(len, self._rows))
        self._rational = all(isinstance(w, fmpq) for row in self._rows for w in row.values())
        self._scale = self._clear_denominators() if self._rational else 1
        # The length of a common denominator of the n-move probabilities.
        self.bits = min(n, HOPELESS) * math.log2(self._scale)
        self._support, self._stepped_edges = self._trace()
        # The states of positive probability after n moves.
        self.support = [self._states[number] for number in self._support]

    def steps(self, lift: Arithmetic, source_bits: float = 0) -> float:
        """The cost of `law`, where fractions at the sources have this length."""
        return self._cheapest(lift, source_bits)[0]

    def law(self, masses: Mapping[State, Mass], lift: Arithmetic) -> Masses:
        """Where these masses, one for each source, lie after n moves."""
        vector = {self._numbers[state]: mass for state, mass in masses.items()}
        method = self._cheapest(lift, 0)[1]
        moved = method(self._rows, self._scale, vector, self._n, lift)
        return {self._states[number]: moved[number] for number in self._support}

    def _explore(self, moves: Callable[[State], Masses], admit: Callable[[int], None]) -> None:
        depth = 0
        while depth < self._n and len(self._rows) < len(self._states):
            for state in self._states[len(self._rows) :]:
                row = {}
                for target, chance in moves(state).items():
                    number = self._numbers.setdefault(target, len(self._states))
                    if number == len(self._states):
                        self._states.append(target)
                    row[number] = chance
                self._rows.append(row)
                admit(len(self._states))
            depth += 1

    def _clear_denominators(self) -> int:
        scale = math.lcm(*{int(chance.q) for row in self._rows for chance in row.values()})
        for row in self._rows:
            for target, chance in row.items():
                row[target] = int(chance * scale)
        return scale

    def _trace(self) -> tuple[list[int], int]:
        """The exact support, and about how many edges n single moves follow."""
        current = set(range(self._sources))
        # Brent's method: the supports repeat, and whole periods can be skipped.
        saved, saved_at = current, 0
        done = followed = skipped = 0
        while done < self._n:
            rows = [self._rows[state] for state in current]
            followed += sum(map(len, rows))
            if followed > _MAX_TRACED:
                raise LimitError(
                    f"finding the states that can be reached took over {_MAX_TRACED:,} steps; "
                    "reduce the number of examples or of states"
                )
            previous, current = current, set().union(*rows)
            done += 1
            if current in (previous, saved):
                period = 1 if current == previous else done - saved_at
                jump = (self._n - done) // period * period
                done, skipped = done + jump, skipped + jump
            if done >= 2 * saved_at:
                saved, saved_at = current, done
        return sorted(current), followed + min(skipped, HOPELESS) * self._edges

    @cached_property
    def _rising(self) -> tuple[list[int], int] | None:
        order = powers.rising_order(self._rows) if self._closed and self._rational else None
        return (order, powers.eigenvalue_terms(self._rows, order)) if order else None

    def _by_inversion(
        self, *job: Mass, successors: Callable[[State], list[State]]
    ) -> powers.Vector:
        table = [[self._numbers[target] for target in successors(s)] for s in self._states]
        rows, scale, vector, n, lift = job
        return powers.by_inversion(rows, scale, vector, n, lift, table)

    def _cheapest(self, lift: Arithmetic, source_bits: float) -> tuple[float, Method]:
        exact = lift is EXACT
        bits = self.bits + source_bits if exact else current_precision()
        size, long = len(self._states), long_product(bits, lift)
        short = long_product(source_bits, lift) + short_product(bits) if exact else long
        methods: list[tuple[float, Method]] = [
            (self._stepped_edges * short + size * long, powers.by_steps)
        ]
        if self._closed and size <= _MAX_MATRIX:
            rounds = self._n.bit_length()
            # Fractions double in length at each squaring, so only the last ones are long.
            product = 0.03 * rounds + 0.1 * long * (1 if exact else rounds)
            methods.append((size**3 * product + size**2 * (2 + long), powers.by_squaring))
        if self._closed and self._successors:
            cost = size * len(self._successors(self._states[0])) + (self._edges + 4 * size) * long
            methods.append((cost, partial(self._by_inversion, successors=self._successors)))
        elif self._rising:
            order, terms = self._rising
            cost = terms * (long if exact else 1.5 * long) + 5 * size
            methods.append((cost, partial(powers.by_eigenvalues, order=order)))
        return min(methods, key=lambda method: method[0])

"""A learner under a model's distribution: a Markov chain whose states have outputs."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from verify.errors import LimitError
from verify.exact.rationals import to_fmpq
from verify.learning.chances import Law
from verify.learning.learners.arithmetic import Arithmetic, Mass
from verify.learning.learners.base import Learner, State, as_law
from verify.learning.learners.standard import OnSpaces
from verify.learning.learners.walk import Masses, Walk
from verify.learning.limits import require_affordable
from verify.learning.model import Model

MAX_STATES = 200_000
MAX_MOVES = 8_000_000
ADVICE = "reduce the number of examples, the class, or the number of points with positive weight"

# Holding one output of one state is counted for its memory, rather than its time.
_OUTPUT_STEPS = 20


class Machine:
    """`state_cost` is how many ordinary states one of the learner's counts for."""

    def __init__(self, learner: Learner, model: Model, state_cost: int = 1) -> None:
        self.learner = learner
        self._examples = [
            (point, int(model.target[point]), to_fmpq(weight))
            for point, weight in enumerate(model.weights)
            if weight
        ]
        self._n = model.n
        self._most = min(MAX_STATES, MAX_MOVES // len(self._examples)) // state_cost
        # Whether a step that has been explored tosses a coin.
        self.tosses = False
        self._outputs: dict[State, Law] = {}
        self._output_count = 0

    def walk(self, sources: Iterable[State]) -> Walk:
        """The model's n fresh examples, read from each of these states."""
        listed = list(sources)
        # The target is never ruled out from the start, so examples only intersect the space.
        lattice = isinstance(self.learner, OnSpaces) and listed == [self.learner.start]
        return Walk(
            self._moves, listed, self._n, self._admit, self._successors if lattice else None
        )

    def output(self, state: State) -> Law:
        if state not in self._outputs:
            self._outputs[state] = as_law(self.learner.output(state))
            self._output_count += len(self._outputs[state])
            steps = math.log10(self._output_count * _OUTPUT_STEPS)
            require_affordable(steps, "listing the outputs of the learner", ADVICE)
        return self._outputs[state]

    def output_law(self, masses: Mapping[State, Mass], lift: Arithmetic) -> dict[str, Mass]:
        law: dict[str, Mass] = defaultdict(int)
        for state, mass in masses.items():
            last, share = None, mass
            for output, chance in self.output(state).items():
                # A uniform law repeats one object, and so one product.
                if chance is not last:
                    last, share = chance, mass * lift(to_fmpq(chance))
                law[output] += share
        return dict(sorted(law.items()))

    def _moves(self, state: State) -> Masses:
        row: Masses = {}
        for point, label, weight in self._examples:
            moved = self.learner.step(state, point, label)
            if isinstance(moved, dict):
                self.tosses |= len(moved) > 1
                for target, chance in moved.items():
                    row[target] = row.get(target, 0) + weight * to_fmpq(chance)
            else:
                row[moved] = row[moved] + weight if moved in row else weight
        return row

    def _successors(self, state: State) -> list[State]:
        return [self.learner.step(state, point, label) for point, label, _ in self._examples]

    def _admit(self, states: int) -> None:
        if states > self._most:
            raise LimitError(f"the learner reaches over {self._most:,} states; {ADVICE}")


def mixed(parts: Iterable[tuple[Fraction, Mapping[Any, Fraction]]]) -> dict[Any, Fraction]:
    """The mixture of laws with these weights."""
    law: dict[Any, Fraction] = {}
    for weight, part in parts:
        for result, chance in part.items():
            share = weight if chance == 1 else weight * chance
            law[result] = law[result] + share if result in law else share
    return law

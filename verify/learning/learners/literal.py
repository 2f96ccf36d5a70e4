"""Running a learner and its vote on a seeded sample, straight from the definitions.

Nothing here uses the machines that the laws are computed from, so each can check the other.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import accumulate
from os import PathLike
from random import Random
from typing import Any, TypeVar

from verify.errors import InputError, LimitError
from verify.learning.learners.base import Checked, Learner
from verify.learning.model import Model
from verify.learning.values import in_whole_parts, whole_number
from verify.learning.version_spaces import Space
from verify.learning.vote_rule import FAILURE

MAX_EXAMPLES = 5_000_000

Sample = list[tuple[int, int]]
Result = TypeVar("Result")


def run(model: str | PathLike[str] | Mapping[str, Any], *, seed: int) -> str:
    """Draw a sample and run the model's learner on it, or its vote if it has one.

    The result is a bit string, or "failure" from a vote. One seed always gives one result.
    A run that needs over 5,000,000 examples raises LimitError.
    """
    from verify.learning.model_reader import read_model  # pydantic is slow to load.

    try:
        random = Random(whole_number(seed, 0))
    except ValueError as error:
        raise InputError(f"seed: {error}") from None
    return Runner(read_model(model), random).vote()


class _OverBudget(Exception):
    pass


class Runner:
    def __init__(self, model: Model, random: Random) -> None:
        self._model, self._random, self._spaces = model, random, model.spaces
        self._bounds = list(accumulate(in_whole_parts(model.weights)))
        self._examples = list(enumerate(map(int, model.target)))
        self._drawn = self._budget_left = 0
        self._soa_predictor = cache(self._compare_dimensions)

    def vote(self) -> str:
        rule = self._model.vote
        if rule is None:
            return self.learn()
        self._require(rule.k * max(self._model.n, 1))
        # A Counter keeps the order of first appearance.
        counts = Counter(self.learn() for _ in range(rule.k))
        most = max(counts.values())
        if most < rule.eta * rule.k / 2:
            return FAILURE
        tied = [output for output, count in counts.items() if count == most]
        if rule.ties == "uniform":
            return self._random.choice(tied)
        return tied[0] if rule.ties == "first" else min(tied)

    def learn(self) -> str:
        sample: Sample = []
        if self._model.budget is not None:
            self._budget_left = self._model.budget
            level = self._random.randint(0, self._spaces.ldim(self._spaces.whole))
            with suppress(_OverBudget):
                sample = self._level_sample(level)
        return self._output(sample + self._draw())

    def _level_sample(self, level: int) -> Sample:
        if level == 0:
            return []
        while True:
            samples = [self._level_sample(level - 1) + self._draw_on_budget() for _ in range(2)]
            first, second = map(self._output, samples)
            if first != second:
                break
        point = next(x for x, bit in enumerate(first) if bit != second[x])
        label = self._random.randrange(2) if self._model.learner == "tournament" else 1
        wrong = samples[0] if int(first[point]) != label else samples[1]
        return [*wrong, (point, label)]

    def _draw_on_budget(self) -> Sample:
        self._budget_left -= self._model.n
        if self._budget_left < 0:
            raise _OverBudget
        return self._draw()

    def _draw(self) -> Sample:
        self._drawn += self._model.n
        self._require(self._drawn)
        tickets = (self._random.randrange(self._bounds[-1]) for _ in range(self._model.n))
        return [self._examples[bisect_right(self._bounds, ticket)] for ticket in tickets]

    def _require(self, examples: int) -> None:
        if examples > MAX_EXAMPLES:
            raise LimitError(
                f"the run needs over {MAX_EXAMPLES:,} examples; reduce k or the number of "
                "examples, or compute the law instead"
            )

    def _output(self, sample: Sample) -> str:
        learner = self._model.learner
        if isinstance(learner, Learner):
            return self._own(Checked(learner, len(self._examples)), sample)
        if learner in ("soa", "tournament"):
            return self._soa(sample)
        if learner in ("closure", "positive-tournament"):
            holders = self._fitting([(point, label) for point, label in sample if label])
            return "".join(map(min, zip(*holders, strict=True)))
        fitting = self._fitting(sample)
        return min(fitting) if learner == "erm" else self._random.choice(fitting)

    def _fitting(self, sample: Sample) -> list[str]:
        space = self._spaces.whole
        for point, label in set(sample):
            space = self._spaces.restrict(space, point, label)
        return list(self._spaces.members(space))

    def _soa(self, sample: Sample) -> str:
        space, overwritten = self._spaces.whole, dict[int, str]()
        for point, label in sample:
            rest = self._spaces.restrict(space, point, label)
            if overwritten or not rest:
                overwritten[point] = str(label)
            else:
                space = rest
        return "".join(overwritten.get(x, bit) for x, bit in enumerate(self._soa_predictor(space)))

    def _compare_dimensions(self, space: Space) -> str:
        ldim, restrict = self._spaces.ldim, self._spaces.restrict
        return "".join(
            "1" if ldim(restrict(space, point, 1)) > ldim(restrict(space, point, 0)) else "0"
            for point in range(len(self._examples))
        )

    def _own(self, learner: Checked, sample: Sample) -> str:
        state = learner.start
        for point, label in sample:
            state = learner.step(state, point, label)
            if isinstance(state, dict):
                state = self._pick(state)
        return self._pick(learner.output(state))

    def _pick(self, law: dict[Result, Fraction]) -> Result:
        bounds = list(accumulate(in_whole_parts(list(law.values()))))
        return list(law)[bisect_right(bounds, self._random.randrange(bounds[-1]))]

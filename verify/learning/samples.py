"""The law of a learner's output, by enumerating its samples."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction

from verify.errors import LimitError
from verify.learning.learners import LEARNERS, Law
from verify.learning.limits import log_arithmetic, require_affordable
from verify.learning.model import Model
from verify.learning.values import in_whole_parts
from verify.learning.version_spaces import Space, VersionSpaces

MAX_SPACES = 100_000

_ADVICE = "reduce n, the class, or the number of points with positive weight"


@dataclass(frozen=True)
class Conditional:
    """A law that the output has given the sample, and the probability of such a sample."""

    probability: Fraction
    law: Law


def conditional_laws(model: Model) -> list[Conditional]:
    """The distinct laws of the output given the sample. They are point masses without coins."""
    spaces = VersionSpaces(model.hypotheses)
    weights = _space_weights(model, spaces)
    total = sum(weights.values())
    size = len(weights) * (spaces.points * spaces.step_cost + len(model.hypotheses) // 20)
    size += sum(space.bit_count() for space in weights)
    require_affordable(math.log10(size), "running the learner on every sample", _ADVICE)
    merged: Counter[tuple[tuple[str, Fraction], ...]] = Counter()
    for space, weight in weights.items():
        merged[tuple(LEARNERS[model.learner](spaces, space).items())] += weight
    return [Conditional(Fraction(weight, total), dict(law)) for law, weight in merged.items()]


def mixture(conditionals: list[Conditional]) -> Law:
    """The unconditional law, with its outputs in increasing order."""
    law: Law = defaultdict(Fraction)
    for conditional in conditionals:
        for output, probability in conditional.law.items():
            law[output] += conditional.probability * probability
    return dict(sorted(law.items()))


def _space_weights(model: Model, spaces: VersionSpaces) -> Counter[Space]:
    """Extend every sample by every example, n times, adding up those of one version space."""
    examples: Counter[Space] = Counter()
    for point, weight in enumerate(in_whole_parts(model.weights)):
        if weight:
            examples[spaces.restrict(spaces.whole, point, model.target[point])] += weight
    arithmetic = log_arithmetic(examples.total(), model.n)
    weights = Counter({spaces.whole: 1})
    steps = 0
    for drawn in range(model.n):
        # Repeating an example keeps a version space, so no later round is shorter than this one.
        round_steps = len(weights) * len(examples) * spaces.step_cost
        foreseen = math.log10(steps + round_steps * (model.n - drawn)) + arithmetic
        require_affordable(foreseen, "enumerating the samples", _ADVICE)
        steps += round_steps
        weights = _extend(weights, examples, MAX_SPACES // spaces.step_cost)
    return weights


def _extend(weights: Counter[Space], examples: Counter[Space], most: int) -> Counter[Space]:
    extended: Counter[Space] = Counter()
    for space, weight in weights.items():
        for consistent, example_weight in examples.items():
            extended[space & consistent] += weight * example_weight
        if len(extended) > most:
            raise LimitError(f"the samples leave over {most:,} version spaces; {_ADVICE}")
    return extended

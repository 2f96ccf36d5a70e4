"""The learners by a literal reading of their definitions: every sample, and every coin."""

import math
from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import product

from hypothesis import strategies as st


@cache
def ldim(rows):
    if len(rows) <= 1:
        return len(rows) - 1
    splits = ([fitting(rows, ((x, y),)) for y in "01"] for x in range(len(rows[0])))
    return max(1 + min(ldim(zeros), ldim(ones)) for zeros, ones in splits if zeros and ones)


def fitting(rows, sample):
    return tuple(h for h in rows if all(h[x] == y for x, y in sample))


@cache
def soa(rows, sample):
    if space := fitting(rows, sample):
        sides = ([ldim(fitting(space, ((x, y),))) for y in "01"] for x in range(len(rows[0])))
        return "".join("1" if ones > zeros else "0" for zeros, ones in sides)
    (x, y), before = sample[-1], soa(rows, sample[:-1])
    return before[:x] + y + before[x + 1 :]


@cache
def closure(rows, sample):
    holders = fitting(rows, [(x, y) for x, y in sample if y == "1"])
    return "".join(map(min, zip(*holders, strict=True)))


def tournament(rows, examples, block, predict, labels):
    front, last = examples[:-block], examples[-block:]

    def extended(level, read):
        for sample, end, chance in build(level, read):
            if end + block <= len(front):
                yield sample + front[end : end + block], end + block, chance

    def build(level, read):
        """Each way to finish within the budget: the sample, the examples read, the chance."""
        if level == 0:
            yield (), read, Fraction(1)
            return
        for first, middle, p in extended(level - 1, read):
            for second, end, q in extended(level - 1, middle):
                f, g = predict(rows, first), predict(rows, second)
                if f == g:
                    yield from ((s, later, p * q * r) for s, later, r in build(level, end))
                    continue
                x = min(x for x in range(len(f)) if f[x] != g[x])
                for y in labels:
                    yield (*(first if f[x] != y else second), (x, y)), end, p * q / len(labels)

    law, levels = defaultdict(Fraction), ldim(rows) + 1
    for level in range(levels):
        finished = [(sample, chance) for sample, _, chance in build(level, 0)]
        for sample, chance in [*finished, ((), 1 - sum(chance for _, chance in finished))]:
            law[predict(rows, sample + last)] += Fraction(chance, levels)
    return {output: chance for output, chance in law.items() if chance}


def given_sample(learner, rows, sample):
    name, space = learner["name"], fitting(rows, sample)
    if name == "tournament":
        return tournament(rows, sample, learner["block"], soa, "01")
    if name == "positive-tournament":
        return tournament(rows, sample, learner["block"], closure, "1")
    if name == "random-erm":
        return {h: Fraction(1, len(space)) for h in space}
    return {min(space) if name == "erm" else (soa if name == "soa" else closure)(rows, sample): 1}


def literal_samples(model):
    """The probability of each sample, and the law of the output given it."""
    learner, (target, weights) = model["learner"], model["distribution"].values()
    size = learner["n"] if "n" in learner else learner["budget"] + learner["block"]
    for sample in product([(x, y) for x, y in enumerate(target) if weights[x]], repeat=size):
        chance = math.prod(weights[x] for x, _ in sample)
        yield chance, given_sample(learner, tuple(model["hypotheses"]), sample)


def classes(points, least=1):
    rows = st.text("01", min_size=points, max_size=points)
    return st.lists(rows, min_size=least, max_size=2**points, unique=True)


def meet(first, second):
    return "".join(map(min, first, second))


@st.composite
def models(draw, name, points, **keys):
    rows = draw(classes(points, 4) | classes(points))
    if name in ("closure", "positive-tournament"):
        for _ in range(points):
            rows = sorted({meet(first, second) for first in rows for second in rows})
    parts = draw(st.lists(st.integers(0, 3), min_size=points, max_size=points).filter(any))
    return {
        "hypotheses": rows,
        "distribution": {
            "target": draw(st.sampled_from(sorted(rows, reverse=True))),
            "weights": [Fraction(part, sum(parts)) for part in parts],
        },
        "learner": {"name": name} | {key: draw(values) for key, values in keys.items()},
    }

"""The engines against a literal reading of the definitions: every sample, run and coin."""

import json
import math
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import verify
from tests.learning.literal_learners import classes, ldim, literal_samples, models
from verify.learning.version_spaces import VersionSpaces

CASES = Path(__file__).parents[1] / "cases"
TIES = ["first", "uniform", "lowest"]
ETAS = st.sampled_from([Fraction(1), Fraction(4, 5), Fraction(1, 2), Fraction(1, 10)])


def cases(name):
    return [json.loads(line) for line in (CASES / name).read_text().splitlines()]


def support(law):
    exact = {output: getattr(value, "exact", value) for output, value in law.items()}
    return {output: Fraction(value) for output, value in exact.items() if Fraction(value)}


def bits(law):
    return -sum(float(p) * math.log2(p) for p in law.values() if p)


def assert_near(number, value):
    assert number.width <= 1e-12
    assert float(number) == pytest.approx(value, abs=1e-11)


def literal_vote(laws, eta, ties):
    law = defaultdict(Fraction)
    for runs in product(*laws):
        chance = math.prod(run_law[run] for run_law, run in zip(laws, runs, strict=True))
        counts = Counter(runs)
        top = max(counts.values())
        tied = [run for run in runs if counts[run] == top]
        winners = {"first": tied[:1], "lowest": [min(tied)], "uniform": set(tied)}[ties]
        for winner in winners:
            law[winner if top >= eta * len(runs) / 2 else "failure"] += Fraction(
                chance, len(winners)
            )
    return law


@given(classes(4) | classes(5, 10))
def test_ldim(rows):
    spaces = VersionSpaces(rows)
    assert spaces.ldim(spaces.whole) == ldim(tuple(rows))
    assert spaces.ldim(0) == -1


@pytest.mark.parametrize("ties", TIES)
@given(st.lists(st.integers(0, 4), min_size=1, max_size=4).filter(any), st.integers(1, 5), ETAS)
def test_vote(ties, weights, k, eta):
    learner_law = {str(i): Fraction(w, sum(weights)) for i, w in enumerate(weights)}
    expected = literal_vote([learner_law] * k, eta, ties)
    result = verify.vote(weights, k, eta, ties=ties)
    assert support(result.law) == support(expected)
    assert_near(result.entropy, bits(expected))


@pytest.mark.parametrize("ties", TIES)
@pytest.mark.parametrize("name", ["soa", "random-erm"])
@given(models("soa", 2, n=st.just(1)), st.integers(1, 4), ETAS)
def test_information(name, ties, model, k, eta):
    model["learner"]["name"] = name
    model["vote"] = {"k": k, "eta": eta, "ties": ties}
    expected, given_samples = defaultdict(Fraction), 0
    for samples in product(list(literal_samples(model)), repeat=k):
        chance = math.prod(chance for chance, _ in samples)
        law = literal_vote([law for _, law in samples], eta, ties)
        given_samples += chance * bits(law)
        for output, probability in law.items():
            expected[output] += chance * probability
    result = verify.law(model)
    assert support(result.law) == support(expected)
    assert_near(result.information, bits(expected) - given_samples)
    assert result.information.lo >= 0


@pytest.mark.parametrize("case", [case for case in cases("votes.jsonl") if case["k"] <= 16])
def test_recorded_votes(case):
    result = verify.vote(case["weights"], case["k"], case["eta"])
    assert support(result.law) == support(case["law"])
    assert_near(result.entropy, case["entropy"])


@pytest.mark.parametrize("case", cases("models.jsonl"))
def test_recorded_models(case):
    result = verify.law(case["model"])
    assert support(result.learner_law) == support(case["learner_law"])
    if "law" in case:
        assert support(result.law) == support(case["law"])
        assert_near(result.entropy, case["entropy"])
    if "information" in case:
        assert_near(result.information, case["information"])


def test_lowest_compares_indices_as_numbers():
    law = verify.vote([0, 0, 1, *[0] * 7, 1], 2, 1, ties="lowest").law
    assert support(law) == {"2": Fraction(3, 4), "10": Fraction(1, 4)}


def test_tiny_entropy_keeps_its_leading_digits():
    entropy = verify.vote([10**200 - 1, 1], 1, 1).entropy
    assert float(entropy) / 1e-200 == pytest.approx(200 * math.log2(10) + math.log2(math.e))


def test_many_outputs_or_many_runs():
    assert verify.vote([1] * 2048, 1, 1).entropy.exact == 11
    assert verify.vote([0, 3], 10**30, 1).law["1"].exact == 1

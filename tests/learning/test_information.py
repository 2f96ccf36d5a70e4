"""Entropy, information and its bounds against a walk through every order of the runs."""

import json
import math
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import verify
from verify.errors import LimitError
from verify.exact.balls import ball, precision
from verify.learning.chances import Conditional
from verify.learning.information import (
    assignments,
    costs,
    entropy,
    enumeration,
    information,
    tallies,
)
from verify.learning.information.bounds import one_run_bounds
from verify.learning.information.enumeration import conditional_entropy
from verify.learning.vote_rule import FAILURE, VoteRule
from verify.learning.voting.laws import vote_law

TIES = ["first", "uniform", "lowest"]
ETAS = st.sampled_from([Fraction(1), Fraction(1, 10)])
HALF = Fraction(1, 2)
TWO_POINTS = [
    Conditional(HALF, {"01": HALF, "11": HALF}),
    Conditional(HALF, {"00": HALF, "01": HALF}),
]
# The reference works in floats.
ROUNDING = 1e-13


@dataclass
class Learner:
    laws: list | None
    deterministic: bool = False
    exact_steps: float = 0

    def conditionals(self, exact):
        if self.laws is None:
            raise LimitError("too many conditional laws")
        return self.laws if exact else [Conditional(ball(c.probability), c.law) for c in self.laws]


def mixture(conditionals):
    law = defaultdict(Fraction)
    for conditional in conditionals:
        for output, p in conditional.law.items():
            law[output] += conditional.probability * p
    return dict(sorted(law.items()))


def computed(conditionals, rule, learner=None):
    law = mixture(conditionals)
    return information(learner or Learner(conditionals), law, vote_law(law, rule), rule)


def bits(law):
    return -math.fsum(p * math.log2(p) for p in law.values() if p)


def conditional_votes(conditionals, rule, runs=0, chance=1.0, so_far=None):
    """Each order of the conditional laws, with its chance and the vote's law. A tally lists the
    outputs with their counts, in the order in which they appeared."""
    so_far = so_far or {(): 1.0}
    if runs == rule.k:
        law = defaultdict(float)
        for tally, weight in so_far.items():
            top = max(count for _, count in tally)
            tied = [output for output, count in tally if count == top]
            winners = {"first": tied[:1], "lowest": [min(tied)], "uniform": tied}[rule.ties]
            for winner in winners:
                law[winner if top >= rule.eta * rule.k / 2 else FAILURE] += weight / len(winners)
        yield chance, law
        return
    for conditional in conditionals:
        after = defaultdict(float)
        for output, p in conditional.law.items():
            for tally, weight in so_far.items():
                counts = dict(tally)
                counts[output] = counts.get(output, 0) + 1
                after[tuple(counts.items())] += weight * float(p)
        further = chance * float(conditional.probability)
        yield from conditional_votes(conditionals, rule, runs + 1, further, after)


def reference(conditionals, rule):
    """H(A_G) and H(A_G | S^k)."""
    votes = list(conditional_votes(conditionals, rule))
    results = {result for _, law in votes for result in law}
    overall = {result: math.fsum(p * law[result] for p, law in votes) for result in results}
    return bits(overall), math.fsum(p * bits(law) for p, law in votes)


def assert_encloses(number, value):
    assert float(number.lo) - ROUNDING <= value <= float(number.hi) + ROUNDING


def scaled(parts):
    return [Fraction(part, sum(parts)) for part in parts]


@st.composite
def learners(draw, widest=4):
    outputs = st.sampled_from(["00", "01", "10", "11"])
    weighted = st.dictionaries(outputs, st.integers(1, 3), min_size=1, max_size=widest)
    laws = [
        dict(zip(parts, scaled(parts.values()), strict=True))
        for parts in draw(st.lists(weighted, min_size=2, max_size=3))
    ]
    chances = scaled([draw(st.sampled_from([1, 2, 5, 10**3, 10**9, 10**30])) for _ in laws])
    return list(map(Conditional, chances, laws))


def rules(ties):
    return st.builds(VoteRule, st.sampled_from([4, 5, 3, 2, 1]), ETAS, st.just(ties))


@pytest.mark.parametrize("ties", TIES)
@settings(max_examples=25)
@given(learners(), st.sampled_from([0, math.inf]), st.data())
def test_information_has_full_width(ties, conditionals, exact_steps, data):
    rule = data.draw(rules(ties))
    whole, given_samples = reference(conditionals, rule)
    number, limit = computed(conditionals, rule, Learner(conditionals, False, exact_steps))
    assert limit is None and number.width <= 1e-12 and number.lo >= 0
    assert_encloses(number, whole - given_samples)


@pytest.mark.parametrize("ties", TIES)
@settings(max_examples=20)
@given(learners(widest=1), st.data())
def test_deterministic_learner_needs_no_conditionals(ties, conditionals, data):
    rule = data.draw(rules(ties))
    whole, given_samples = reference(conditionals, rule)
    number, limit = computed(conditionals, rule, Learner(None, deterministic=True))
    assert limit is None and number.width <= 1e-12
    assert_encloses(number, whole - given_samples)


@pytest.mark.parametrize("ties", TIES)
@settings(max_examples=25)
@given(learners(), st.booleans(), st.data())
def test_bounds_hold_when_out_of_reach(ties, conditionals, enumerable, data):
    rule = data.draw(rules(ties))
    whole, given_samples = reference(conditionals, rule)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(costs, "MAX_STEPS", 0)
        number, limit = computed(conditionals, rule, Learner(conditionals if enumerable else None))
    assert_encloses(number, whole - given_samples)
    assert float(number.hi) <= whole + ROUNDING
    assert (limit is None) == (number.width <= Decimal("1e-12"))


@pytest.mark.parametrize("ties", TIES)
@settings(max_examples=15)
@given(learners(), st.sampled_from([1e-2, 1e-4]), st.data())
def test_pruned_mass_widens_the_enclosure(ties, conditionals, negligible, data):
    rule = data.draw(rules(ties))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tallies, "NEGLIGIBLE", negligible)
        patch.setattr(assignments, "_LOG_NEGLIGIBLE", math.log(negligible))
        enclosure = conditional_entropy(conditionals, rule)
    assert_encloses(verify.Number.of(enclosure), reference(conditionals, rule)[1])


@settings(max_examples=20)
@given(learners(), rules("first"))
def test_first_without_its_orders(conditionals, rule):
    def refuse(*_):
        raise LimitError("too many orders")

    whole, given_samples = reference(conditionals, rule)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(enumeration, "sequences", refuse)
        number, limit = computed(conditionals, rule)
    assert_encloses(number, whole - given_samples)
    assert limit == (None if number.width <= Decimal("1e-12") else "too many orders")


def test_one_run_bounds_are_exact_for_one_run():
    with precision(192):
        found = one_run_bounds(TWO_POINTS, VoteRule(1, HALF, "uniform"))
    assert list(map(float, found)) == pytest.approx([0.5, 1])


def test_many_runs_against_binomials():
    """Under TWO_POINTS the counts of 11 and 00 are independent binomials."""
    k, given_samples = 84, 0
    for n in range(k + 1):
        law = Counter()
        for a in range(n + 1):
            for b in range(k - n + 1):
                counts = [a, b, k - a - b]
                winners = [i for i in range(3) if counts[i] == max(counts)]
                for winner in winners:
                    law[winner] += math.comb(n, a) * math.comb(k - n, b) * 6 // len(winners)
        given_samples += math.comb(k, n) / 2**k * bits({i: w / (6 << k) for i, w in law.items()})
    enclosure = verify.Number.of(conditional_entropy(TWO_POINTS, VoteRule(k, HALF, "uniform")))
    assert enclosure.width <= 1e-12
    assert_encloses(enclosure, given_samples)


def test_first_with_many_runs_is_bounded_by_uniform():
    rule = VoteRule(60, HALF, "first")
    number, limit = computed(TWO_POINTS, rule)
    uniform, _ = computed(TWO_POINTS, replace(rule, ties="uniform"))
    assert "reduce k" in limit
    assert number.lo == uniform.lo and uniform.hi < number.hi < uniform.hi + Decimal("0.02")


def test_one_run_bounds_are_tight_where_enumeration_is_hopeless():
    conditionals = [
        Conditional(Fraction(1, 12), {f"{i:04b}": HALF, f"{(i + 1) % 12:04b}": HALF})
        for i in range(12)
    ]
    number, limit = computed(conditionals, VoteRule(20, Fraction(1, 10), "uniform"))
    assert "reduce k" in limit
    assert 0.4 < number.lo < number.hi < math.log2(12) - 0.8


def test_one_conditional_law_tells_nothing():
    number, limit = computed([replace(TWO_POINTS[0], probability=1)], VoteRule(9, HALF, "first"))
    assert (number.exact, limit) == (0, None)


def test_tiny_entropy_is_bound_enough():
    rare = Fraction(1, 10**30)
    law = {"0": 1 - rare, "1": rare}
    number, limit = information(Learner(None), law, law, VoteRule(1, HALF, "first"))
    assert (number.lo, number.hi, limit) == (0, entropy(law).hi, None)


@pytest.mark.parametrize("kind", [Fraction, ball])
def test_tiny_entropy_keeps_its_leading_digits(kind):
    rare = Fraction(1, 10**100_000)
    number = entropy({"0": kind(1 - rare), "1": kind(rare), FAILURE: kind(0)})
    for end in (number.lo, number.hi):
        leading = float(end.scaleb(100_000))
        assert leading == pytest.approx(100_000 * math.log2(10) + math.log2(math.e), rel=1e-12)


@given(st.lists(st.integers(0, 9), min_size=1, max_size=4).filter(any), st.integers(0, 60))
def test_entropy_of_wide_balls(parts, accuracy):
    law = dict(enumerate(scaled(parts)))
    blurred = {i: ball(p).union(ball(p) + (-1) ** i * 2.0**-accuracy) for i, p in law.items()}
    assert_encloses(entropy(blurred), bits(law))
    assert_encloses(entropy(law), bits(law))


def test_exact_and_unwritable_entropies():
    assert entropy({"0": HALF, "1": HALF / 2, "2": HALF / 2}).exact == Fraction(3, 2)
    number = entropy({"0": ball(1), "1": ball(2) ** -(10**30)})
    assert number.exact is None and number.lo == 0 < number.hi < Decimal("1e-100000")


MODELS = (Path(__file__).parents[1] / "cases" / "models.jsonl").read_text().splitlines()


@pytest.mark.parametrize("case", [c for c in map(json.loads, MODELS) if "information" in c])
def test_recorded_information(case):
    result = verify.law(case["model"])
    assert result.limit is None and result.information.width <= 1e-12
    assert float(result.information) == pytest.approx(case["information"], abs=1e-11)

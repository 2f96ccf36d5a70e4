"""The fast vote against enumeration, and its enclosures against its fractions."""

from fractions import Fraction

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.learning.count_vectors import enumerate_vote
from verify.errors import LimitError
from verify.exact.balls import Ball, ball, precision
from verify.learning.vote_rule import TIE_RULES, VoteRule
from verify.learning.voting.laws import enclosed_vote_law, exact_vote_law, tie_entropy, vote_law

SEEDED = settings(derandomize=True, deadline=None, max_examples=120)
WEIGHTS = st.sampled_from([0, 1, 1, 1, 2, 2, 3, 7, 50, 10**6, 10**30])


def laws(most):
    return st.lists(WEIGHTS, min_size=1, max_size=most).filter(any).map(law_of)


def law_of(weights):
    return {str(i): Fraction(w, sum(weights)) for i, w in enumerate(weights)}


def rules(most):
    eta = st.sampled_from(["1", "4/5", "1/2", "1/3", "1/4", "1/100"]).map(Fraction)
    return st.builds(VoteRule, st.integers(1, most), eta, st.sampled_from(list(TIE_RULES)))


def assert_encloses(enclosed, exact):
    assert list(enclosed) == list(exact)
    with precision(400):
        for output, value in enclosed.items():
            if isinstance(value, Fraction):
                assert value == exact[output]
            else:
                assert value.overlaps(ball(exact[output])), output
                assert value.rad() < 1e-14 and value.rel_accuracy_bits() > 30, output


@SEEDED
@given(laws(8), rules(11))
@example(law_of([1, 2, 3, 4, 5, 6, 7, 8, 9]), VoteRule(9, Fraction(1, 9), "first"))
def test_generating_functions_match_enumeration(law, rule):
    assert exact_vote_law(law, rule) == enumerate_vote(law, rule).law


@SEEDED
@given(laws(7), rules(40))
@example(law_of([9, 8, 3, 2]), VoteRule(400, Fraction(1, 100), "first"))
@example(law_of([20, 1, 19, 1, 6]), VoteRule(300, Fraction(9, 10), "lowest"))
@example(law_of([4] + [1] * 60), VoteRule(160, Fraction(1, 16), "uniform"))
@example(law_of(range(1, 13)), VoteRule(120, Fraction(1), "first"))
def test_enclosures_hold_the_fractions_with_their_leading_digits(law, rule):
    assert_encloses(enclosed_vote_law(law, rule), exact_vote_law(law, rule))


@settings(SEEDED, max_examples=40)
@given(laws(4), rules(30))
def test_balls_enclose_every_law_in_them(law, rule):
    law = {output: p for output, p in law.items() if p}
    with precision(200):
        off_centre = {o: ball(p) * Ball(1 + ball(2) ** -81, 2.0**-80) for o, p in law.items()}
    assert_encloses(vote_law(off_centre, rule), exact_vote_law(law, rule))


@SEEDED
@given(laws(6), rules(12))
def test_the_entropy_of_ties_matches_enumeration(law, rule):
    ties = enumerate_vote(law, VoteRule(rule.k, rule.eta, "uniform")).ties
    found = tie_entropy(law, rule)
    with precision(200):
        expected = sum((ball(p) * ball(t).log_base(2) for t, p in ties.items()), ball(0))
    assert found.overlaps(expected) and found.rad() < 1e-14


def test_a_long_vote_keeps_the_digits_of_a_tiny_chance():
    law, rule = law_of([4, 1]), VoteRule(20_000, Fraction(1, 2), "first")
    exact = exact_vote_law(law, rule)
    assert exact["1"] < Fraction(1, 10**1900)
    assert_encloses(enclosed_vote_law(law, rule), exact)


def test_a_hopeless_vote_is_refused_with_its_estimate():
    rule = VoteRule(10**7, Fraction(1, 100), "first")
    with pytest.raises(LimitError, match=r"about \d\.\de\d+ steps.*reduce k"):
        vote_law(law_of(range(10**6, 10**6 + 10)), rule)

"""The learner, the adversary and the game meet at the Littlestone dimension."""

import random
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify import SOA, InputError, LimitError, dim, force_mistakes, mistake_game
from verify.dimensions import online
from verify.learning.learners.standard import Soa
from verify.learning.version_spaces import VersionSpaces

CLASSES = st.lists(st.text("01", min_size=5, max_size=5), min_size=1, max_size=20, unique=True)
EXAMPLES = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 1)), max_size=8)


class Guesser:
    def __init__(self):
        self.rng, self.guesses = random.Random(0), []

    def predict(self, point):
        self.guesses.append(self.rng.randrange(2))
        return self.guesses[-1]

    def update(self, point, label):
        pass


@given(CLASSES)
def test_the_value_of_the_game_is_the_dimension(rows):
    assert mistake_game(rows) == dim(rows).ldim


@given(CLASSES)
def test_the_adversary_forces_that_many_mistakes(rows):
    soa, guesser, depth = SOA(rows), Guesser(), dim(rows).ldim
    assert len(force_mistakes(rows, soa)) == soa.mistakes == depth and soa.version_space
    examples = force_mistakes(rows, guesser)
    assert [1 - label for _, label in examples] == guesser.guesses and len(examples) == depth
    assert any(all(h[x] == str(label) for x, label in examples) for h in rows)


@given(CLASSES)
def test_soa_errs_no_more_on_any_sequence(rows):
    @cache
    def worst(space):
        learner = SOA(space)
        outcomes = (
            (learner.predict(x) != label) + worst(side)
            for x in range(5)
            for label in (0, 1)
            if () != (side := tuple(h for h in space if h[x] == str(label))) != space
        )
        return max(outcomes, default=0)

    assert worst(tuple(rows)) == dim(rows).ldim


@given(CLASSES, EXAMPLES)
def test_soa_is_the_one_whose_laws_are_computed(rows, examples):
    spaces = VersionSpaces(rows)
    learner, machine, state = SOA(rows), Soa(spaces), spaces.whole
    for point, label in examples:
        learner.update(point, label)
        state = machine.step(state, point, label)
        assert "".join(str(learner.predict(x)) for x in range(5)) == machine.output(state)


def test_points_by_name_and_bad_input():
    learner = SOA("orders(3)")
    learner.update("0<1", True)
    learner.update("1<2", 1)
    assert (learner.predict("0<2"), learner.version_space) == (1, ("111",))
    for point, label in [(3, 0), (-1, 0), (0.5, 0), ("0<9", 0), (0, 2), (0, "1")]:
        with pytest.raises(InputError):
            learner.update(point, label)
    with pytest.raises(InputError, match="at least one hypothesis"):
        mistake_game([])


def test_a_long_game_is_refused(monkeypatch):
    monkeypatch.setattr(online, "MAX_GAME_STEPS", 1000)
    with pytest.raises(LimitError):
        mistake_game("singletons(20)")

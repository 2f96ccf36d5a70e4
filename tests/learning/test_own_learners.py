"""Users' own learners, and literal runs."""

from collections import Counter
from fractions import Fraction

import pytest

from verify.errors import InputError, LimitError
from verify.exact.balls import ball, precision
from verify.learning.learners.base import Learner
from verify.learning.learners.laws import LearnerLaws
from verify.learning.learners.literal import run
from verify.learning.model_reader import read_model

HALF = Fraction(1, 2)


def own(start, step, output):
    methods = {"start": start, "step": staticmethod(step), "output": staticmethod(output)}
    return type("Mine", (Learner,), methods)()


def model(learner, n, **rest):
    distribution = {"target": "01", "weights": ["1/3", "2/3"]}
    learner = {"name": learner, "n": n}
    return {"class": "cube(2)", "distribution": distribution, "learner": learner, **rest}


def laws(learner, n):
    return LearnerLaws(read_model(model(learner, n)))


# It notices each positive example with probability 1/2.
CARELESS = own("00", lambda s, x, y: {"01": HALF, s: HALF} if y and s == "00" else s, str)


def test_random_steps(monkeypatch):
    monkeypatch.setattr("verify.learning.learners.beliefs.MAX_STEPS", 100_000)
    careless = laws(CARELESS, 2)
    assert careless.exact() == {"00": Fraction(4, 9), "01": Fraction(5, 9)}
    assert not careless.deterministic
    given = {c.law["00"]: c.probability for c in careless.conditionals(True)}
    assert given == {1: Fraction(1, 9), HALF: Fraction(4, 9), HALF / 2: Fraction(4, 9)}
    with pytest.raises(LimitError, match="too many to list"):
        laws(CARELESS, 10**9).conditionals(False)


def test_random_output_without_its_zeros():
    coin = laws(own(0, lambda s, x, y: s, lambda s: {"00": 0.1, "11": "9/10", "01": 0}), 10**50)
    assert coin.exact() == {"00": Fraction(1, 10), "11": Fraction(9, 10)}
    assert [c.probability for c in coin.conditionals(True)] == [1]


def test_endless_states_on_few_examples():
    majority = own((), lambda s, x, y: (*s, y), lambda s: "01" if sum(s) > 1 else "00")
    assert laws(majority, 3).exact() == {"00": Fraction(7, 27), "01": Fraction(20, 27)}
    assert laws(majority, 3).deterministic


@pytest.mark.parametrize(("n", "outputs"), [(10**12, ["00", "01"]), (10**12 + 1, ["10", "11"])])
def test_periodic_machine_has_its_exact_support(n, outputs):
    clock = own((0, 0), lambda s, x, y: (1 - s[0], y), lambda s: f"{s[0]}{s[1]}")
    with precision(100):
        law = laws(clock, n).enclosed()
        assert list(law) == outputs
        assert abs(law[outputs[0]] - ball(Fraction(1, 3))) < 1e-25


@pytest.mark.parametrize(
    "use", [lambda learner: laws(learner, 1), lambda x: run(model(x, 1), seed=0)]
)
@pytest.mark.parametrize(
    ("start", "state", "output", "message"),
    [
        ([], 0, "01", "Mine.start must be a hashable"),
        (lambda self: 0, 0, "01", "Mine.start must be a hashable"),
        (0, [1], "01", r"Mine.step\(0, ., .\) returned \[1\]: a state must be hashable"),
        (0, None, "01", "returned None"),
        (0, {0: 1 / 3, 1: 2 / 3}, "01", "sum to exactly 1"),
        (0, {0: 2, 1: -1}, "01", "cannot be negative"),
        (0, {0: None}, "01", "not a number"),
        (0, 0, "011", "bit string of length 2"),
        (0, 0, [0, 1], "bit string of length 2"),
        (0, 0, {"0x": 1}, "bit string of length 2"),
        (0, 0, {}, "sum to exactly 1"),
    ],
)
def test_bad_returns(use, start, state, output, message):
    with pytest.raises(InputError, match=message):
        use(own(start, lambda s, x, y: state, lambda s: output))


def test_class_for_an_instance():
    with pytest.raises(InputError, match=r"give an instance, Mine\(\)"):
        laws(type(CARELESS), 1)


def test_run_follows_the_law_and_its_seed():
    outputs = [run(model(CARELESS, 2), seed=seed) for seed in range(900)]
    assert 340 < outputs.count("00") < 460 and set(outputs) == {"00", "01"}
    assert outputs[:20] == [run(model(CARELESS, 2), seed=seed) for seed in range(20)]


@pytest.mark.parametrize(
    ("ties", "lowest"), [("first", 1 / 4), ("uniform", 1 / 4), ("lowest", 7 / 16)]
)
def test_run_of_a_vote(ties, lowest):
    # Three runs on four equally likely outputs fail when they all differ.
    anything = own(0, lambda s, x, y: s, lambda s: dict.fromkeys(["00", "01", "10", "11"], "1/4"))
    voting = model(anything, 0, vote={"k": 3, "eta": 1, "ties": ties})
    assert 55 < Counter(run(voting, seed=seed) for seed in range(200))["failure"] < 95
    voting["vote"]["k"] = 2
    share = Counter(run(voting, seed=seed) for seed in range(200))["00"] / 200
    assert share == pytest.approx(lowest, abs=0.09)


def test_run_refuses():
    with pytest.raises(LimitError, match="over 5,000,000 examples"):
        run(model("soa", 10**9), seed=0)
    with pytest.raises(InputError, match="seed"):
        run(model("soa", 1), seed=None)

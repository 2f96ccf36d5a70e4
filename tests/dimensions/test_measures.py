"""VC, threshold and randomized dimension against their definitions."""

import json
import random
from fractions import Fraction
from functools import cache
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify import InputError, dim, dual, load_class
from verify.dimensions import randomized, threshold
from verify.dimensions.vc import VcSearch

MEASURES = ["ldim", "vc", "threshold", "randomized"]
CASES = [
    json.loads(line)
    for line in (Path(__file__).parents[1] / "cases/dimensions.jsonl").read_text().splitlines()
]


def shatters(rows, points):
    return len({tuple(h[x] for x in points) for h in rows}) == 2 ** len(points)


def slow_vc(rows):
    points = range(len(rows[0]))
    sets = (chosen for size in range(len(points) + 1) for chosen in combinations(points, size))
    return max(len(chosen) for chosen in sets if shatters(rows, chosen))


def slow_threshold(rows):
    """Every sequence of points. The end of a staircase is a staircase, so it grows leftwards."""

    def longest(points):
        patterns = {"".join(h[x] for x in points) for h in rows}
        size = len(points)
        if any("0" * i + "1" * (size - i) not in patterns for i in range(size)):
            return 0
        return max([size, *(longest((x, *points)) for x in range(len(rows[0])) if x not in points)])

    return longest(())


@cache
def slow_randomized(rows):
    sides = ([tuple(h for h in rows if h[x] == y) for y in "01"] for x in range(len(rows[0])))
    values = ((1 + sum(map(slow_randomized, pair))) / 2 for pair in sides if all(pair))
    return max(values, default=Fraction(0))


def table(seed):
    """Sparse, dense, or made of runs, which gives long staircases and shifted copies."""
    rng = random.Random(seed)
    points, bias = rng.randint(1, 8), rng.choice([0.1, 0.2, 0.5, 0.85, None])

    def row():
        start, end = sorted(rng.choices(range(points + 1), k=2))
        return "".join(
            "01"[rng.random() < bias if bias else start <= x < end] for x in range(points)
        )

    return tuple(dict.fromkeys(row() for _ in range(rng.randint(1, 45))))


TABLES = st.integers(0, 10**6).map(table)


@settings(max_examples=150)
@given(TABLES)
def test_values_and_witnesses_match_the_definitions(rows):
    result = dim(rows, measures=MEASURES)
    assert result.vc == len(result.shattered_set) == slow_vc(rows)
    assert shatters(rows, result.shattered_set)
    points, hypotheses = result.staircase
    assert result.threshold == len(points) == len(hypotheses) == slow_threshold(rows)
    for i, h in enumerate(hypotheses):
        assert [rows[h][x] == "1" for x in points] == [i <= j for j in range(len(points))]
    assert result.randomized == slow_randomized(rows) >= Fraction(result.ldim, 2)


@given(TABLES)
def test_the_bounds_hold_at_every_step_even_with_no_memory(rows):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(randomized, "_MAX_REMEMBERED_BYTES", 2000)
        patch.setattr(threshold, "_MAX_REMEMBERED_WORDS", 100)
        for search, value in (
            (VcSearch(rows), slow_vc(rows)),
            (threshold.ThresholdSearch(rows), slow_threshold(rows)),
            (randomized.RandomizedSearch(rows), slow_randomized(rows)),
        ):
            assert all(search.lower <= value <= search.upper for _ in search.steps())
            assert search.lower == value == search.upper


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["class"])
def test_known_values(cli, case):
    expected = {key: value for key, value in case.items() if key != "class"}
    options = [word for name in MEASURES if name in case for word in ("--measure", name)]
    run = cli("dim", case["class"], *options, "--json")
    assert (run.code, run.json) == (0, {"format": 1, **expected})


def test_searches_go_deeper_than_the_stack():
    assert dim("thresholds(600)", measures=["threshold"]).threshold == 600
    value = dim("singletons(1200)", measures=["randomized"]).randomized
    assert value == 1 - Fraction(1, 2**1199)


@pytest.mark.parametrize(
    ("rows", "values"), [([], [-1, -1, 0, -1]), ([""], [0, 0, 0, 0]), (["1"], [0, 0, 1, 0])]
)
def test_degenerate_classes(rows, values):
    result = dim(rows, measures=MEASURES)
    assert [getattr(result, name) for name in MEASURES] == values


def test_the_dual_has_a_point_for_each_distinct_hypothesis():
    flipped = dual(["110", "001", "110"])
    assert (flipped.hypotheses, flipped.hypothesis_names) == (("10", "01"), ("x0", "x2"))
    assert dual(dual("intervals(4)")).hypotheses == load_class("intervals(4)").hypotheses
    with pytest.raises(InputError, match="131,072 points"):
        dual("cube(17)")

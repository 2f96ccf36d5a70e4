import itertools

import numpy as np
import pandas as pd
import pytest

from verify import HypothesisClass, InputError, load_class

LISTS = [[0, 1, 1], [1, 0, 1]]
ABC, FG = ("a", "b", "c"), ("f", "g")


def f(point):
    return point != "a"


def g(point):
    return np.bool_(point != "b")


@pytest.mark.parametrize(
    ("source", "points", "point_names", "hypothesis_names"),
    [
        (["011", "101", "011"], None, (), ()),
        (map(tuple, LISTS), ABC, ABC, ()),
        (np.array(LISTS, bool), None, (), ()),
        (2.0 * np.array(LISTS) - 1, None, (), ()),
        (list(np.array(LISTS)), None, (), ()),
        (pd.DataFrame(LISTS, index=FG, columns=ABC), None, ABC, FG),
        (pd.DataFrame({"h": FG, "a": [0, 1], "b": [True, False], "c": 1.0}), None, ABC, FG),
        (pd.DataFrame([["", "X", "X"], ["X", "", "X"]], columns=ABC), None, ABC, ()),
        ([{"c", "b"}, frozenset("ac")], None, ABC, ()),
        ({"f": {"b", "c"}, "g": {"a", "c"}}, ABC, ABC, FG),
        ([f, g], ABC, ABC, FG),
    ],
)
def test_sources(source, points, point_names, hypothesis_names):
    loaded = load_class(source, points=points)
    assert loaded.hypotheses == ("011", "101")
    assert (loaded.point_names, loaded.hypothesis_names) == (point_names, hypothesis_names)


@pytest.mark.parametrize(
    ("source", "points", "message"),
    [
        ([[0, 1], [2, 0]], None, "row 2, column 1 holds '2'"),
        ([[0, 1], [1]], None, "row 2 has 1 cell"),
        ([[0, None]], None, "column 2 holds 'None'"),
        (np.array([[0, 1, -1]]), None, "column 3 holds '-1'"),
        (np.ma.masked_equal(LISTS, 0), None, "row 1, column 1 holds 'masked'"),
        (
            pd.DataFrame({"a": [1, None]}, index=FG),
            None,
            r"row 2 \(g\), column 1 \(a\) holds 'nan'",
        ),
        (pd.DataFrame({"a": [True, None]}, dtype="boolean"), None, "holds '<NA>'"),
        (np.broadcast_to(0, (10**6, 10**4)), None, "too large"),
        (itertools.repeat("0"), None, "too large"),
        ([{1, 5}], range(3), "holds 5, which is not in points"),
        ([f], None, "need the points"),
        ([f], itertools.count(), "too large"),
        ([abs], range(3), "gives 2 at 2"),
        ([{1}, "01"], None, "of one kind"),
        (LISTS, range(2), "points has 2 items"),
        (7, None, "a class is a family"),
    ],
)
def test_bad_source(source, points, message):
    with pytest.raises(InputError, match=message):
        load_class(source, points=points)


def test_every_source_can_be_adjusted():
    assert load_class("thresholds(2)", transpose=True).hypotheses == ("100", "110")
    assert load_class(["00", "01", "11"], drop_columns=[2]).hypotheses == ("0", "1")
    frame = pd.DataFrame({"a": [0, 1], "label": [7, 8]})
    assert load_class(frame, drop_columns="label", transpose=True).hypotheses == ("01",)


@pytest.mark.parametrize("rows", [["01", "1"], ["02"], [1], "01"])
def test_bad_bit_strings(rows):
    with pytest.raises(InputError, match="bit"):
        HypothesisClass.from_rows(rows)

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify import InputError, load_class

# The path on four vertices.
OPEN = ("0100", "1010", "0101", "0010")
CLOSED = ("1100", "1110", "0111", "0011")


@pytest.mark.parametrize(
    "text",
    [
        "# A path\n10 9\n8 9\n10 11\n11 10\n",
        "a b\nb c\nc d\n",
        "```\na b\nb c\nc d\n```\n",
        "Friends\nsource,target\nann lee,bob\nbob,cy\ncy,di\n",
        "u;v;weight\r\n1;2;0,5\r\n2;3;2\r\n3;4;1\r\n",
        "head tail\ntail x\nx y\n",
        "0 1 {}\n1 2 {'weight': 3}\n2 3 {}\n",
        "c A path\np edge 4 3\ne 1 2\ne 2 3\ne 3 4\n",
        "%%MatrixMarket matrix coordinate pattern symmetric\n4 4 3\n2 1\n3 2\n4 3\n",
        "0 1 0 0\n1 0 1 0\n0 1 0 1\n0 0 1 0\n",
        ",a,b,c,d\na,0,1,0,0\nb,1,0,1,0\nc,0,1,0,1\nd,0,0,1,0\n",
    ],
)
def test_files(read, text):
    assert read(text, graph="open").hypotheses == OPEN
    assert read(text, graph="closed").hypotheses == CLOSED


@pytest.mark.parametrize(
    "source",
    [
        [(0, 1), (1, 2), (2, 3)],
        {(0, 0): [(0, 1)], (0, 1): {(1, 1)}, (1, 1): [(1, 0)]},
        np.array([[0, 1], [1, 2], [2, 3]]),
        np.array([list(map(int, row)) for row in OPEN]),
        pd.DataFrame({"from": list("abc"), "to": list("bcd")}),
    ],
)
def test_objects(source):
    assert load_class(source, graph="open").hypotheses == OPEN


def test_names_loops_and_lone_vertices(read):
    loaded = read("a b\nb b\nc\n", graph="open")
    assert loaded.hypotheses == ("010", "110", "000")
    assert loaded.hypothesis_names == ("N(a)", "N(b)", "N(c)")
    assert "3 vertices and 2 edges, 1 loop kept" in loaded.reading


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("3 2\n1 2\n2 3\n", 1, "count of its vertices"),
        ("4\n0 1\n1 2\n2 3\n", 1, "count of its vertices"),
        ("person,friend\nann,bob\n", 1, "an edge or a heading"),
        ("u,v\na,b\n", 1, "an edge or a heading"),
        ("a 1\n1 2\n", 1, "an edge or a heading"),
        ("Friends\na,b\nb,c\n", 1, "a vertex or a heading"),
        ("1 2\n2.0 3\n", 2, "'2.0' is ambiguous"),
        ("1 2 1\n2 3 0\n", 2, "weight of 0 is ambiguous"),
        ("1 2 3\n2 1\n", 2, "no weight"),
        ("p edge 2 1\ne 1 3\n", 2, "from 1 to 2"),
        ("p edge 99999 0\n", 0, "too large"),
    ],
)
def test_bad_or_ambiguous_file(read, text, line, message):
    with pytest.raises(InputError, match=message) as caught:
        read(text, graph="open")
    assert caught.value.place.line == line


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 12)), min_size=1, max_size=12))
def test_closed_neighbourhoods_match_their_definition(read, edges):
    vertices = sorted({end for edge in edges for end in edge})
    near = {*edges, *(edge[::-1] for edge in edges), *((v, v) for v in vertices)}
    expected = {"".join(str(int((u, v) in near)) for v in vertices) for u in vertices}
    text = "".join(f"{u} {v}\n" for u, v in edges)
    assert set(read("source target\n" + text, graph="closed").hypotheses) == expected

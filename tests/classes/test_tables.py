import csv
import gzip
import io
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify import InputError


@pytest.mark.parametrize(
    ("text", "point_names", "hypothesis_names"),
    [
        ("0,1,1\n1,0,1\n", (), ()),
        ("0 1 1\n1  0 1 \n", (), ()),
        ("011\n101\n", (), ()),
        ("0.000e+00 1.000e+00 1.000e+00\n1.000e+00 0.000e+00 1.000e+00\n", (), ()),
        ("a,b,c\n0,1,1\n1,0,1", ("a", "b", "c"), ()),
        ("f,0,1,1\ng,1,0,1\n", (), ("f", "g")),
        ("h,a,b,c\nf,0,1,1\ng,1,0,1\nagain,0,1,1\n", ("a", "b", "c"), ("f", "g")),
        (",0,1,2\n0,0,1,1\n1,1,0,1\n", ("0", "1", "2"), ("0", "1")),
        ("\ufeffa,1;b;c;\r\n\r\n0; 1;1;\r\n1;0;1;\r\n;;;\r\n", ("a,1", "b", "c"), ()),
        ('"f, g"\t0\t1\t1\nh\t1\t0\t1\n', (), ("f, g", "h")),
        ("sep=;\nMy class\n\na;b;c\n0;1;1\na;b;c\n1.0;0.0;1\n", ("a", "b", "c"), ()),
        (".XX\nX.X\n", (), ()),
        ("name,bits\nf,011\ng,101\n", (), ("f", "g")),
        ("Table 1\n\n0 1 1\n1 0 1\n", (), ()),
        ("Results table 1\na b c\n0 1 1\n1 0 1\n", ("a", "b", "c"), ()),
        ("Title,,\n# a remark\n0,1,1\n1,0,1\n", (), ()),
        ('"a" "b" "c"\n"f" 0 1 1\n"g" 1 0 1\n', ("a", "b", "c"), ("f", "g")),
        ("id,a,b,c\n0,0,1,1\n1,1,0,1\n", ("a", "b", "c"), ("0", "1")),
        ("0,0;1,0;1,0\n1,0;0,0;1,0\n", (), ()),
        ("−1 +1 1\n1 -1 1\n", (), ()),
        ("a,b,c\nFalse,1,TRUE\ntrue,0,True\n", ("a", "b", "c"), ()),
        ("x,y,z\n,x,x\nx,,x\n", ("x", "y", "z"), ()),
        ("Three plain words\n\n0 1 1\n1 0 1\n", ("Three", "plain", "words"), ()),
    ],
)
def test_layouts(read, text, point_names, hypothesis_names):
    loaded = read(text)
    assert loaded.hypotheses == ("011", "101")
    assert (loaded.point_names, loaded.hypothesis_names) == (point_names, hypothesis_names)


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("0,1\n\n1\n", 3, "ragged"),
        ("1\n0,1\n0,0\n", 2, "ragged"),
        ("a,b\n0,1\n1,2\n", 3, r"column 2 \(b\) holds '2'"),
        ("0,NA\n1,0\n", 1, "column 2 holds 'NA'"),
        ("0,1,o\n1,0,0\n", 1, "column 3 holds 'o'"),
        ("0,1\nx,0\n", 2, "column 1 holds 'x'"),
        ("0,,1\n1,0,0\n", 1, "column 2 is empty"),
        ("a,b\n", 1, "no rows"),
        ("\n", 0, "empty"),
        (",a,b\nf,0,1\ng,NA,1\n", 3, r"row 3 \(g\), column 2 \(a\) holds 'NA'"),
        ("1,1,0\n-1,1,1\n", 2, "column 1 holds '-1'"),
        ("011\n121\n", 2, "column 2 holds '2'"),
        ("a,b\nyes,0\nno,1\n", 2, r"\(a\) holds 'yes'"),
        ("sex,b\nM,0\nW,1\nM,1\n", 2, "--drop-column 1"),
        ("1e-3,1\n2e-3,0\n", 1, "holds '1e-3'"),
        ("a,b\n0,1\n#REF!,\n", 3, "holds '#REF!'"),
        ("0 1\n1 2\n0 2\n", 2, "--graph open"),
        ("0,1,2\n0,1,1\n", 1, "if this row is a header"),
        ("X,,\n,X,\n", 1, "blank column 3 is ambiguous"),
        ("A title\nX;;\nX;;\n", 2, "blank column 2 is ambiguous"),
        ("a,b\nX,\n,\n,X\n", 3, "row of blanks is ambiguous"),
        ("a\tb\nX\n\n\tX\n", 3, "row of blanks is ambiguous"),
        ("f,,\ng,X,\nh,,X\n", 1, "a title or the empty hypothesis"),
        ('""\nX\n', 1, "row of blanks is ambiguous"),
        ("X   X\n  X X\n", 1, "a space is ambiguous"),
        (",a\n0,1\n1,1\n0,0\n", 2, "column with no title is ambiguous"),
        (",a\nf,1\n#g,0\n", 3, "a row's name or a comment"),
    ],
)
def test_bad_table_names_the_line(read, text, line, message):
    with pytest.raises(InputError, match=message) as caught:
        read(text)
    assert (Path(caught.value.place.file).name, caught.value.place.line) == ("t.csv", line)


@pytest.mark.parametrize("column", ["label", "3", 3])
def test_columns_are_dropped_before_transposing(read, column):
    text = "name,a,label,b\nf,0,cat,1\ng,0,dog,1\nh,1,cat,1\n"
    loaded = read(text, drop_columns=[column], transpose=True)
    assert loaded.hypotheses == ("001", "111")
    assert (loaded.point_names, loaded.hypothesis_names) == (("f", "g", "h"), ("a", "b"))


@pytest.mark.parametrize(("column", "message"), [("lable", "mean 'label'"), (0, "are 1 to 2")])
def test_unknown_column(read, column, message):
    with pytest.raises(InputError, match=message):
        read("a,label\n0,1\n", drop_columns=[column])


def test_a_title_above_one_row_does_not_hide_its_tabs(read):
    loaded = read("The first class\n\nhas legs\t0\t1\n")
    assert (loaded.hypotheses, loaded.hypothesis_names) == (("01",), ("has legs",))


def test_numbered_header_is_not_taken_for_a_hypothesis(read):
    assert read("name,0,1\nf,1,1\n").hypotheses == ("11",)


@pytest.mark.parametrize(
    ("text", "hypotheses"),
    [
        ("a\tb\nX\t\n\tX\n", ("10", "01")),
        ("a\tb\nX\n\tX\n", ("10", "01")),
        ("name\ta 0\ta 1\nrow 0\tX\tX\nrow 1\t\t\nz\t\t\n", ("11", "00")),
        ("f,X,\ng,X,X\n", ("10", "11")),
        (",a,b\n#1,X,\n#2,,\n", ("10", "00")),
    ],
)
def test_rows_that_end_in_blanks(read, text, hypotheses):
    assert read(text).hypotheses == hypotheses


def test_the_reading_is_said_and_names_reach_the_tree(cli, tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("Animals\n;flies;swims\nduck;X;X\ndog;;X\nfrog;;X\n")
    out = cli("dim", path).out
    assert "a header on line 2, row names in column 1, cells X/blank, 1 repeat merged" in out
    assert "flies ↦ 1" in out
    assert "duck" in out


@st.composite
def saved_tables(draw):
    """Bit strings and names, and the bytes of a file that holds them."""
    width = draw(st.integers(1, 5))
    rows = draw(st.lists(st.text("01", min_size=width, max_size=width), min_size=1, max_size=5))
    spelling = draw(st.sampled_from(["0/1", "-1/1", "-1/+1", "FALSE/TRUE", "0.0/1.0", "/X", "./x"]))
    words = dict(zip("01", spelling.split("/"), strict=True))
    separator = draw(st.sampled_from(",;\t" if "" in words.values() else ",;\t "))
    # Above one column, a name with a space or a comma in it reads as a title.
    stems = st.sampled_from(["p", "é", *["has legs ", "a, b; c", 'say "x"'] * (width > 1)])
    points = [f"{draw(stems)}{at}" for at in range(width)] * draw(st.booleans())
    names = [f"{draw(stems)}{at}" for at in range(len(rows))] * draw(st.booleans())
    cells = [[*names[at : at + 1], *map(words.get, row)] for at, row in enumerate(rows)]
    corner = [draw(st.sampled_from(["", "name", "animal"]))] * bool(names)
    stream = io.StringIO()
    # A lone word with a gap below it is a title, and a word above each column is a header.
    lone_word = separator == " " and width == 1 and corner == [""]
    end = draw(st.sampled_from(["\n", "\r\n", *["\r\n\r\n"] * (not lone_word)]))
    title = "A title with more words than there are columns"
    stream.write(draw(st.sampled_from(["", f"{title}{end}{end}", f"# Saved today{end}"])))
    writer = csv.writer(stream, delimiter=separator, lineterminator=end)
    writer.writerows([corner + points] * bool(points) + cells)
    data = stream.getvalue().encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])))
    # With no dot in it, an x/. table looks like an X/blank one.
    only_crosses = spelling == "./x" and "0" not in "".join(rows)
    clear = not only_crosses and (
        spelling != "/X" or bool(points and names and "1" in "".join(rows))
    )
    return rows, points, names, gzip.compress(data) if draw(st.booleans()) else data, clear


@settings(max_examples=600)
@given(saved_tables())
def test_a_saved_table_reads_back_or_is_refused_for_its_blanks(read, saved):
    rows, points, names, data, clear = saved
    try:
        loaded = read(data)
    except InputError:
        assert not clear
        return
    assert loaded.hypotheses == tuple(dict.fromkeys(rows))
    assert loaded.point_names == tuple(points)
    first_names = [names[rows.index(row)] for row in loaded.hypotheses] if names else []
    assert loaded.hypothesis_names == tuple(first_names)

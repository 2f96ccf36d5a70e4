from pathlib import Path

import pytest

from verify import HypothesisClass, InputError, load_class


@pytest.fixture
def read(tmp_path):
    def load(text, **options):
        (tmp_path / "t.csv").write_bytes(text.encode())
        return load_class("t.csv", relative_to=tmp_path, **options)

    return load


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


def test_numbered_header_is_not_taken_for_a_hypothesis(read):
    assert read("name,0,1\nf,1,1\n").hypotheses == ("11",)


def test_families_and_lists_can_be_adjusted_too():
    assert load_class("thresholds(2)", transpose=True).hypotheses == ("100", "110")
    assert load_class(["00", "01", "11"], drop_columns=[2]).hypotheses == ("0", "1")


@pytest.mark.parametrize("rows", [["01", "1"], ["02"], [1], "01"])
def test_bad_bit_strings(rows):
    with pytest.raises(InputError, match="bit"):
        HypothesisClass.from_rows(rows)

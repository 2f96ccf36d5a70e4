from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify.exact.number import Number
from verify.report.html.layout import arrange
from verify.report.plots import Curve, plot


@given(st.lists(st.tuples(st.integers(40, 150), st.sets(st.integers(0, 40))), min_size=1))
def test_boxes_stay_apart_and_lanes_lead_to_exactly_the_users(nodes):
    widths = {str(i): width for i, (width, _) in enumerate(nodes)}
    uses = {str(i): [str(j) for j in used if j < i] for i, (_, used) in enumerate(nodes)}
    rows = arrange(widths, uses)
    for row in rows:
        assert all(a.x + a.width / 2 < b.x - b.width / 2 for a, b in pairwise(row))

    def reached(slot):
        for lower in slot.below:
            assert lower.row == slot.row + 1
            yield from [lower.name] if lower.width else reached(lower)

    boxes = {slot.name: sorted(reached(slot)) for row in rows for slot in row if slot.width}
    assert boxes == {name: sorted(user for user in uses if name in uses[user]) for name in uses}


def curve(*values):
    ys = [value if isinstance(value, Number) else Number.of(Fraction(value)) for value in values]
    return Curve("y", [Number.of(x) for x in range(len(ys))], ys)


def labels(*values):
    svg = ElementTree.fromstring(plot([curve(*values)], "x", "", "svg"))
    return {text.text for text in svg.findall(".//{*}text")}


def test_the_scale_suits_the_values():
    assert "40" in labels(1, 20, 50)
    assert "10⁴" in labels(1, 100, 10**6)
    assert {"0", "10⁴"} <= labels(0, 1, 10**6)
    assert "10³⁰⁰⁰" in labels(1, 10**2000, 10**4000)
    assert "(× 10⁴⁰⁰)" in labels(-(10**400), 2 * 10**400)


def test_a_wide_enclosure_gets_a_bar():
    wide = Number(None, Decimal(1), Decimal(3))
    assert b"LineCollection" in plot([curve(1, wide)], "x", "", "svg")
    assert b"LineCollection" not in plot([curve(1, 2)], "x", "", "svg")


@pytest.mark.parametrize(
    ("kind", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF"), ("png", b"\x89PNG")]
)
def test_the_same_curves_give_the_same_bytes(kind, start):
    first, second = (plot([curve(1, 2, 4)], "x", "y", kind) for _ in range(2))
    assert first == second and first.startswith(start)

from itertools import combinations, groupby, permutations, product

import pytest

from verify import InputError, load_class
from verify.classes.families import FAMILIES


def table(points, rules):
    return {"".join(str(int(rule(point))) for point in points) for rule in rules}


def words(n):
    return ["".join(bits) for bits in product("01", repeat=n)]


def flats(q, length, d):
    space = list(product(range(q), repeat=length))
    spans = {
        frozenset(
            tuple(
                (base[i] + sum(t * v[i] for t, v in zip(ts, directions, strict=True))) % q
                for i in range(length)
            )
            for ts in product(range(q), repeat=d)
        )
        for base in space
        for directions in product(space, repeat=d)
    }
    return table(space, [span.__contains__ for span in [*spans, set()]])


def unions(n, k):
    return {w for w in words(n) if sum(bit == "1" for bit, _ in groupby(w)) <= k}


def rectangles(n):
    return table(
        list(product(range(n), repeat=2)),
        [
            lambda p, r=r: r[0] <= p[0] <= r[1] and r[2] <= p[1] <= r[3]
            for r in product(range(n), repeat=4)
        ],
    )


def projective(q):
    points = [v for v in product(range(q), repeat=3) if next(filter(None, v), 0) == 1]
    return table(points, [lambda p, a=a: sum(map(int.__mul__, a, p)) % q == 0 for a in points])


DEFINITIONS = {
    "thresholds(4)": lambda: table(range(4), [lambda x, a=a: x >= a for a in range(5)]),
    "intervals(6)": lambda: unions(6, 1),
    "unions(7,2)": lambda: unions(7, 2),
    "unions(5,99)": lambda: set(words(5)),
    "unions(3,0)": lambda: {"000"},
    "singletons(4)": lambda: {w for w in words(4) if w.count("1") == 1},
    "sparse(6,2)": lambda: {w for w in words(6) if w.count("1") <= 2},
    "sparse(3,99)": lambda: set(words(3)),
    "cube(4)": lambda: set(words(4)),
    "parities(3)": lambda: table(
        range(8), [lambda x, a=a: (a & x).bit_count() % 2 for a in range(8)]
    ),
    "conjunctions(3)": lambda: table(
        range(8),
        [lambda x, a=a: x & a[0] == a[0] and not x & a[1] for a in product(*[range(8)] * 2)],
    ),
    "rectangles(3)": lambda: rectangles(3),
    "orders(1)": lambda: {""},
    "orders(4)": lambda: table(
        list(combinations(range(4), 2)),
        [lambda p, o=o: o.index(p[0]) < o.index(p[1]) for o in permutations(range(4))],
    ),
    "affine(3,2,0)": lambda: flats(3, 2, 0),
    "affine(3,3,1)": lambda: flats(3, 3, 1),
    "affine(2,3,2)": lambda: flats(2, 3, 2),
    "affine(2,2,3)": lambda: flats(2, 2, 3),
    "projective(2)": lambda: projective(2),
    "projective(5)": lambda: projective(5),
}


@pytest.mark.parametrize("text", DEFINITIONS)
def test_family_matches_its_definition_and_its_predicted_size(text):
    built = load_class(text)
    assert sorted(built.hypotheses) == sorted(DEFINITIONS[text]())
    name, arguments = text[:-1].split("(")
    size = FAMILIES[name].size(*map(int, arguments.split(",")))
    assert size == (len(built.hypotheses), len(built.hypotheses[0]))
    assert len(built.point_names) in (0, built.points)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cube(60)", "2,000,000 hypotheses"),
        ("orders(100)", "too large"),
        ("sparse(999999999999,999999999)", "too large"),
        ("affine(2,999999999,99999)", "too large"),
        ("projective(999999999999999989)", "too large"),
        (f"cube({'9' * 5000})", "too large"),
        ("projective(4)", "must be prime"),
        ("interval(4)", "did you mean 'intervals'"),
        ("unions(4)", r"unions\(n,k\)"),
        ("cube(3", r"cube\(n\)"),
        ("cube", r"cube\(n\)"),
        ("cube(-1)", "at least 1"),
        ("cube(1.5)", "whole number"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_family_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        load_class(text)

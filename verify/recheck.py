"""Checks a certificate of a dimension, with no search and no solver: `python recheck.py FILE`.

This file needs only Python's standard library. It exits 0 if the certificate is valid, 1 if it is
not, and 2 if it cannot be read as JSON.
"""

import json
import math
import operator
import re
import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any

FORMAT = 1


class Invalid(Exception):
    """The evidence does not show what the certificate claims."""


def require(condition: bool, fault: str) -> None:
    if not condition:
        raise Invalid(fault)


def index(value: Any, size: int) -> int:
    require(type(value) is int and 0 <= value < size, f"{value!a:.30} is not an index below {size}")
    return int(value)


def verify(certificate: Any) -> str:
    """What the certificate proves, such as "ldim = 3". Otherwise Invalid is raised."""
    try:
        return _verify(certificate)
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        raise Invalid(f"a part is missing or has the wrong shape: {error!a:.80}") from None
    except RecursionError:
        raise Invalid("it is nested too deeply") from None


def _verify(certificate: dict[str, Any]) -> str:
    measure, value, rows = (certificate[key] for key in ("measure", "value", "hypotheses"))
    exact = {"exactly": True, "at least": False}[certificate["proves"]]
    require(
        type(certificate["format"]) is int and certificate["format"] == FORMAT, "unknown format"
    )
    require(measure in ("ldim", "vc", "threshold"), "unknown measure")
    require(type(value) is int and -1 <= value <= 10**6, "the value is not a dimension")
    require(type(rows) is list and all(re.fullmatch("[01]*", h) for h in rows), "not bit strings")
    require(len(set(map(len, rows))) <= 1, "the hypotheses differ in length")
    require(len(set(rows)) == len(rows), "a hypothesis is repeated")
    require(not exact or measure == "ldim", "only ldim can be certified from above")
    width = len(rows[0]) if rows else 0

    def label(row: Any, point: Any) -> bool:
        return bool(rows[index(row, len(rows))][index(point, width)] == "1")

    if "formula" in certificate:
        require(measure == "ldim" and not exact and not rows, "a formula has only a tree")
        check_formula(certificate["formula"], certificate["tree"], value)
    elif value == -1:
        require(not rows, "only the empty class has dimension -1")
    elif measure == "ldim":
        require(bool(rows), "the empty class shatters no tree")
        check_tree(certificate["tree"], value, label)
        # Halving makes at most log2 |H| mistakes, so such a value needs no strategy.
        if exact and len(rows) >= 2 ** (value + 1):
            check_strategy(certificate["strategy"], value, rows)
    elif measure == "vc":
        points = [index(point, width) for point in certificate["shattered"]]
        patterns = {"".join(row[point] for point in points) for row in rows}
        require(len(points) == value and len(patterns) == 2**value, "the set is not shattered")
    else:
        points, ladder = certificate["ladder"]["points"], certificate["ladder"]["hypotheses"]
        require(len(points) == len(ladder) == value, "the ladder has the wrong length")
        for i, row in enumerate(ladder):
            steps = (label(row, point) == (i <= j) for j, point in enumerate(points))
            require(all(steps), f"hypothesis {i} of the ladder is not a threshold")
    return f"{measure} {'=' if exact else '>='} {value}"


def check_tree(tree: dict[str, Any], depth: int, label: Callable[[Any, Any], bool]) -> None:
    """Node i asks about points[i], and the label b leads to node 2i + 1 + b."""
    points, leaves = tree["points"], tree["leaves"]
    require(len(points) + 1 == len(leaves) == 2**depth, f"the tree is not of depth {depth}")
    for node, leaf in enumerate(leaves, len(points)):
        while node:
            node, edge = divmod(node - 1, 2)
            require(label(leaf, points[node]) == edge, "a leaf disagrees with its path")


def check_strategy(states: list[dict[str, Any]], mistakes: int, rows: list[str]) -> None:
    """Each state claims that the hypotheses that fit its examples can be learnt with m mistakes.

    That holds, by induction on m, if at every point some label leaves a set that can be learnt
    with m - 1: the learner predicts the other label. Sets of hypotheses are the bits of integers.
    """
    cells, width, everything = "".join(rows), len(rows[0]), 2 ** len(rows) - 1
    columns = [int(cells[point::width], 2) for point in range(width)]
    labelled = [(everything ^ column, column) for column in columns]

    def fitting(examples: list[list[int]], space: int = everything) -> int:
        for point, label in examples:
            space &= labelled[index(point, width)][index(label, 2)]
        return space

    require(states[0]["given"] == [] and states[0]["mistakes"] == mistakes, "wrong first state")
    for number, state in enumerate(states):
        space, allowed = fitting(state["given"]), index(state["mistakes"], 64)
        answered = set()
        for point, label, following in state["moves"]:
            side, after = fitting([[point, label]], space), states[index(following, len(states))]
            require(after["mistakes"] < allowed, f"a move of state {number} uses up no mistake")
            covered = fitting(after["given"], side) == side
            require(covered, f"a move of state {number} leads to a state that lacks a hypothesis")
            answered.add(side)
        size, asked = space.bit_count(), {move[0] for move in state["moves"]}
        for point in set(range(width)) - asked:
            ones = space & columns[point]
            count = ones.bit_count()
            # Halving learns fewer than 2^m hypotheses with m - 1 mistakes.
            if min(count, size - count) >= 2**allowed and ones not in answered:
                require(space ^ ones in answered, f"state {number} has no move at point {point}")


OPERATIONS: dict[str, Callable[..., Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "not": operator.not_,
    "-": operator.neg,
    "abs": abs,
    "and": lambda *a: all(a),
    "or": lambda *a: any(a),
    "/": Fraction,
    "floor": math.floor,
    "+": lambda *a: sum(a),
    "*": lambda *a: math.prod(a),
    "min": lambda *a: min(a),
    "max": lambda *a: max(a),
}


def number(text: str) -> Fraction:
    require(bool(re.fullmatch("-?[0-9]+(/[0-9]+)?", text)), "a coordinate is not a fraction")
    return Fraction(text)


def evaluate(term: Any, values: dict[str, Fraction]) -> Any:
    if isinstance(term, str):
        return values[term]
    if term[0] == "num":
        return number(term[1])
    return OPERATIONS[term[0]](*(evaluate(part, values) for part in term[1:]))


def check_formula(formula: dict[str, Any], tree: dict[str, Any], depth: int) -> None:
    def read(texts: dict[str, str], kinds: dict[str, str], condition: Any) -> dict[str, Fraction]:
        values = {name: number(texts[name]) for name in kinds}
        whole = (kinds[name] == "real" or v.denominator == 1 for name, v in values.items())
        require(all(whole) and evaluate(condition, values) is True, "a value is out of range")
        return values

    require(not formula["parameters"].keys() & formula["points"].keys(), "a name is used twice")
    exact = {
        "points": [read(point, formula["points"], formula["domain"]) for point in tree["points"]],
        "leaves": [read(leaf, formula["parameters"], formula["given"]) for leaf in tree["leaves"]],
    }
    check_tree(exact, depth, lambda leaf, point: bool(evaluate(formula["rule"], leaf | point)))


def main(arguments: list[str]) -> int:
    try:
        (path,) = arguments
        with open(path, "rb") as file:
            certificate = json.loads(file.read())
    except (OSError, ValueError, RecursionError) as error:
        print(f"usage: recheck.py CERTIFICATE.json ({error!a:.200})", file=sys.stderr)
        return 2
    try:
        print(f"valid: {verify(certificate)}")
    except Invalid as error:
        print(f"invalid: {error}")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

"""A class given by a formula, and the formula's exact value at rational numbers."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from verify.errors import Place
from verify.exact.rationals import fraction_text

# A variable's name, a number, or an operator followed by its operands. Conditions are terms too.
Term: TypeAlias = "str | Fraction | tuple[Any, ...]"
Values: TypeAlias = Mapping[str, Fraction]

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "and": lambda *parts: all(parts),
    "or": lambda *parts: any(parts),
    "not": operator.not_,
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "+": lambda *parts: sum(parts),
    "*": lambda *parts: math.prod(parts),
    "-": operator.neg,
    "/": operator.truediv,
    "abs": abs,
    "min": lambda *parts: min(parts),
    "max": lambda *parts: max(parts),
    "floor": lambda part: Fraction(math.floor(part)),
}


def evaluate(term: Term, values: Values) -> Any:
    """Every operand is evaluated, so a zero divisor anywhere raises ZeroDivisionError."""
    if isinstance(term, tuple):
        return _OPERATIONS[term[0]](*(evaluate(part, values) for part in term[1:]))
    return values[term] if isinstance(term, str) else term


def subterms(term: Term) -> Iterator[Term]:
    pending = [term]
    while pending:
        yield (node := pending.pop())
        if isinstance(node, tuple):
            pending.extend(node[1:])


def variables(term: Term) -> set[str]:
    return {node for node in subterms(term) if isinstance(node, str)}


def divisors(term: Term) -> list[Term]:
    return [node[2] for node in subterms(term) if isinstance(node, tuple) and node[0] == "/"]


def values_text(values: Values) -> str:
    return ", ".join(f"{name} = {fraction_text(value)}" for name, value in values.items())


@dataclass(frozen=True)
class Condition:
    term: Term
    place: Place


@dataclass(frozen=True)
class FormulaClass:
    """One hypothesis for each value of the parameters that meets `given`.

    It gives the label 1 to the points of `domain` where `rule` holds. `points` and `parameters`
    map each name to "real" or "int".
    """

    name: str
    description: str
    points: Mapping[str, str]
    parameters: Mapping[str, str]
    rule: Condition
    given: tuple[Condition, ...] = ()
    domain: tuple[Condition, ...] = ()

    def has_point(self, point: Values) -> bool:
        return _meets(point, self.points, self.domain)

    def has_hypothesis(self, parameters: Values) -> bool:
        return _meets(parameters, self.parameters, self.given)

    def label(self, parameters: Values, point: Values) -> bool | None:
        """None where the rule divides by zero."""
        try:
            return bool(evaluate(self.rule.term, {**parameters, **point}))
        except ZeroDivisionError:
            return None

    def as_json(self) -> dict[str, Any]:
        return {
            "points": dict(self.points),
            "parameters": dict(self.parameters),
            "rule": _json(self.rule.term),
            "given": _json(conjunction(self.given)),
            "domain": _json(conjunction(self.domain)),
        }


def conjunction(conditions: tuple[Condition, ...]) -> Term:
    return ("and", *(condition.term for condition in conditions))


def _meets(values: Values, sorts: Mapping[str, str], conditions: tuple[Condition, ...]) -> bool:
    if any(sort == "int" and values[name].denominator != 1 for name, sort in sorts.items()):
        return False
    try:
        return bool(evaluate(conjunction(conditions), values))
    except ZeroDivisionError:
        return False


def _json(term: Term) -> Any:
    if isinstance(term, tuple):
        return [term[0], *map(_json, term[1:])]
    return term if isinstance(term, str) else ["num", fraction_text(term)]

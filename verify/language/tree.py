"""The immutable syntax tree of expressions and relations. Nothing is simplified here."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction

from verify.errors import Place

# Each function with its least and greatest number of arguments.
FUNCTIONS = {
    **dict.fromkeys(["ln", "log2", "exp", "sqrt", "abs", "floor", "ceil"], (1, 1)),
    **dict.fromkeys(["factorial", "cosh", "sinh", "tanh"], (1, 1)),
    "binomial": (2, 2),
    "min": (1, 50),
    "max": (1, 50),
}
CONSTANTS = ("e", "pi", "oo")

NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}
# The signs of left - right under which each relation holds.
ALLOWED_SIGNS = {"<": (-1,), "<=": (-1, 0), "=": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}


@dataclass(frozen=True)
class Expr:
    place: Place | None = field(default=None, compare=False, kw_only=True, repr=False)


@dataclass(frozen=True)
class Num(Expr):
    value: Fraction
    spelling: str = field(default="", compare=False)


@dataclass(frozen=True)
class Name(Expr):
    name: str


@dataclass(frozen=True)
class Constant(Expr):
    name: str


@dataclass(frozen=True)
class Neg(Expr):
    operand: Expr


@dataclass(frozen=True)
class Add(Expr):
    """A subtracted term is a `Neg`."""

    terms: tuple[Expr, ...]


@dataclass(frozen=True)
class Binary(Expr):
    operator: str  # One of * / ^
    left: Expr
    right: Expr


@dataclass(frozen=True)
class Call(Expr):
    function: str
    arguments: tuple[Expr, ...]


@dataclass(frozen=True)
class Defined(Expr):
    """A use of a definition. It means `body`; the name and arguments are kept for printing."""

    name: str
    arguments: tuple[Expr, ...]
    body: Expr


@dataclass(frozen=True)
class Sum(Expr):
    body: Expr
    index: str
    start: Expr
    stop: Expr


@dataclass(frozen=True)
class Limit(Expr):
    """The limit as the index runs through the integers to infinity."""

    body: Expr
    index: str


@dataclass(frozen=True)
class Relation:
    operator: str
    left: Expr
    right: Expr
    place: Place | None = field(default=None, compare=False, repr=False)


INFINITY = Constant("oo")


def number(value: int | Fraction) -> Expr:
    return Num(Fraction(value)) if value >= 0 else Neg(Num(Fraction(-value)))


def children(expr: Expr) -> tuple[Expr, ...]:
    """The parts that an expression's value depends on."""
    match expr:
        case Neg(part) | Defined(body=part) | Limit(body=part):
            return (part,)
        case Add(parts) | Call(arguments=parts):
            return parts
        case Binary(_, left, right):
            return (left, right)
        case Sum(body, _, start, stop):
            return (start, stop, body)
    return ()


def walk(expr: Expr) -> Iterator[Expr]:
    pending = [expr]
    while pending:
        yield (node := pending.pop())
        pending.extend(reversed(children(node)))


def map_children(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """Rebuild a node from changed parts, with no regard for bound indices."""
    match expr:
        case Neg(operand):
            return replace(expr, operand=change(operand))
        case Add(terms):
            return replace(expr, terms=tuple(map(change, terms)))
        case Binary(_, left, right):
            return replace(expr, left=change(left), right=change(right))
        case Call(_, arguments):
            return replace(expr, arguments=tuple(map(change, arguments)))
        case Defined(_, arguments, body):
            return replace(expr, arguments=tuple(map(change, arguments)), body=change(body))
        case Sum(body, _, start, stop):
            return replace(expr, body=change(body), start=change(start), stop=change(stop))
        case Limit(body):
            return replace(expr, body=change(body))
    return expr


def free_names(expr: Expr) -> set[str]:
    match expr:
        case Name(name):
            return {name}
        case Sum(body, index, start, stop):
            return (free_names(body) - {index}) | free_names(start) | free_names(stop)
        case Limit(body, index):
            return free_names(body) - {index}
    return set().union(*map(free_names, children(expr)))


def fresh_name(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "'"
    return name


def substitute(expr: Expr, values: Mapping[str, Expr]) -> Expr:
    """Put values for free names, all at once, renaming indices that would capture one."""
    if isinstance(expr, Name):
        return values.get(expr.name, expr)
    if not isinstance(expr, Sum | Limit):
        return map_children(expr, lambda part: substitute(part, values))
    outer = free_names(expr.body) - {expr.index}
    incoming = (free_names(values[name]) if name in values else {name} for name in outer)
    index = fresh_name(expr.index, set().union(*incoming))
    body = substitute(expr.body, {**values, expr.index: Name(index)})
    if isinstance(expr, Limit):
        return replace(expr, body=body, index=index)
    start, stop = substitute(expr.start, values), substitute(expr.stop, values)
    return replace(expr, body=body, index=index, start=start, stop=stop)


def substitute_relation(relation: Relation, values: Mapping[str, Expr]) -> Relation:
    return replace(
        relation, left=substitute(relation.left, values), right=substitute(relation.right, values)
    )


def finite_form(relation: Relation) -> Relation:
    """`a < oo` only says that `a` has a value: write it as `a = a`, and its denial likewise."""
    for side, other, direction in (
        (relation.right, relation.left, -1),
        (relation.left, relation.right, 1),
    ):
        if side in (INFINITY, Neg(INFINITY)):
            sign = direction if side == INFINITY else -direction
            holds = sign in ALLOWED_SIGNS[relation.operator]
            return Relation("=" if holds else "!=", other, other, relation.place)
    return relation

"""Reading conditions: chains of the proof language, joined by `and`, `or` and `not`."""

import re
from fractions import Fraction
from itertools import islice

from verify.classes.formula_class import Term, evaluate, subterms, variables
from verify.errors import InputError
from verify.language import tree
from verify.language.lines import Line, parse
from verify.language.printer import shorten, text
from verify.language.scope import Scope

MAX_POWER = 32
MAX_SYMBOLS = 20_000
MAX_NESTING = 30

# From the loosest to the tightest.
_JOINERS = ((",", "and"), (r"\bor\b|∨", "or"), (r"\band\b|∧", "and"))
_NOT = re.compile(r"not\b|¬")
_ALLOWED = "it is built from rational numbers, + - * /, whole powers, abs, min, max, floor and ceil"
_ONLY_IN_PROOFS = {'"': "text in quotes", "{": "a set in braces", "[": "square brackets"}


def part_of(line: Line, start: int, stop: int | None = None) -> Line:
    """A stretch of a statement, padded so that errors keep their line and column."""
    place = line.place_at(start)
    return Line(" " * (place.column - 1) + line.text[start:stop].rstrip(), line.file, place.line)


def read_condition(line: Line, names: dict[str, tree.Expr], nesting: int = 0) -> Term:
    if nesting > MAX_NESTING:
        raise InputError(f"conditions are nested past the limit of {MAX_NESTING}", line.start)
    _refuse_proof_marks(line)
    body = line.text.lstrip()
    start = len(line.text) - len(body)
    if not body:
        raise InputError("a condition such as x <= a should come here", line.start)

    def inner(first: int, stop: int | None = None) -> Term:
        return read_condition(part_of(line, first, stop), names, nesting + 1)

    outside = _outside_brackets(line)
    for pattern, joiner in _JOINERS:
        if cuts := list(re.finditer(pattern, outside)):
            starts = [0, *(cut.end() for cut in cuts)]
            stops = [*(cut.start() for cut in cuts), None]
            return _within_size((joiner, *map(inner, starts, stops)), line)
    if negation := _NOT.match(body):
        return ("not", inner(start + negation.end()))
    if re.fullmatch(r"\s*\( *\)", outside):
        return inner(start + 1, -1)
    if foreign := re.search(r"&|\|\||\b(AND|OR|NOT)\b", line.text):
        cause = f"syntax error at '{foreign[0]}': write 'and', 'or' or 'not'"
        raise InputError(cause, line.place_at(foreign.start()))
    links = [
        (link.operator, _term(link.left, line), _term(link.right, line))
        for link in Scope(line, names=names).chain(parse(line, "chain"))
    ]
    return _within_size(links[0] if len(links) == 1 else ("and", *links), line)


def read_expression(line: Line, names: dict[str, tree.Expr]) -> tree.Expr:
    _refuse_proof_marks(line)
    expr = Scope(line, names=names).expression(parse(line, "sum"))
    _term(expr, line)
    return expr


def _refuse_proof_marks(line: Line) -> None:
    """Before parsing, as the proof language would advise on how to use them."""
    if mark := re.search(r'["{\[]', line.text):
        cause = f"a class cannot use {_ONLY_IN_PROOFS[mark[0]]}; {_ALLOWED}"
        raise InputError(cause, line.place_at(mark.start()))


def _outside_brackets(line: Line) -> str:
    """The text with all that is inside brackets blanked."""
    opened: list[int] = []
    kept = []
    for offset, char in enumerate(line.text):
        if char == ")":
            if not opened:
                raise InputError("this ')' closes nothing", line.place_at(offset))
            opened.pop()
        kept.append(" " if opened else char)
        if char == "(":
            opened.append(offset)
    if opened:
        raise InputError("this bracket is never closed", line.place_at(opened[-1]))
    return "".join(kept)


def _within_size(term: Term, line: Line) -> Term:
    if next(islice(subterms(term), MAX_SYMBOLS, None), None) is not None:
        cause = f"with its powers written out, this is over the limit of {MAX_SYMBOLS:,} symbols"
        raise InputError(cause, line.start)
    return term


def _term(expr: tree.Expr, line: Line) -> Term:
    match expr:
        case tree.Num(value):
            return value
        case tree.Name(name):
            return name
        case tree.Neg(operand):
            return ("-", _term(operand, line))
        case tree.Add(terms):
            return ("+", *(_term(part, line) for part in terms))
        case tree.Binary("^", base, exponent):
            return _within_size(_power(_term(base, line), _exponent(exponent, line)), line)
        case tree.Binary(sign, left, right):
            return (sign, _term(left, line), _term(right, line))
        case tree.Call("abs" | "min" | "max" | "floor" as function, arguments):
            return (function, *(_term(part, line) for part in arguments))
        case tree.Call("ceil", (operand,)):
            return ("-", ("floor", ("-", _term(operand, line))))
    cause = f"a class cannot use {shorten(text(expr), 40)}; {_ALLOWED}"
    raise InputError(cause, expr.place or line.start)


def _exponent(expr: tree.Expr, line: Line) -> int:
    term, place = _term(expr, line), expr.place or line.start
    # Powers of powers of numbers would take long to work out, only to be refused.
    if not variables(term) and len(list(islice(subterms(term), 30))) < 30:
        try:
            value = evaluate(term, {})
        except ZeroDivisionError:
            raise InputError("this exponent divides by zero", place) from None
        if value.denominator == 1 and abs(value) <= MAX_POWER:
            return int(value)
    raise InputError(f"an exponent is a whole number from -{MAX_POWER} to {MAX_POWER}", place)


def _power(base: Term, exponent: int) -> Term:
    if exponent < 0:
        return ("/", Fraction(1), _power(base, -exponent))
    if exponent == 0:
        return ("+", Fraction(1), ("*", Fraction(0), base))  # The base must still have a value.
    return ("*", *[base] * exponent) if exponent > 1 else base

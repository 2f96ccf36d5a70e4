"""Terms such as \\Pr[…], \\mathbb{E}[…] and O(…), which are taken as unknown quantities.

A quantity is a function of the variables and indices that are written in it. Two are the same only
if they are written alike.
"""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from verify.errors import InputError
from verify.language.latex import commands
from verify.language.latex.context import Context
from verify.language.latex.cursor import Cursor, parsed, word
from verify.language.latex.factors import Factor, Shape
from verify.language.latex.names import read_name, starts_name
from verify.language.latex.nodes import (
    GROUP,
    TEXT,
    UPRIGHT,
    Node,
    Nodes,
    everything,
    has_outer,
    with_depths,
    written,
)
from verify.language.scope import Parsed

if TYPE_CHECKING:
    from verify.language.latex.formula import Formula

_FONT = r"\\(?:mathbb|mathbbm|mathds|mathbf|mathrm|text|textbf|bm|boldsymbol)"
_CHANCE = re.compile(rf"\\Pr|Pr|{_FONT}\{{(P|Pr|Prob|1|I)\}}")
_MEAN = re.compile(rf"{_FONT}\{{(E|V|Var|Cov)\}}")
_GROWTH = re.compile(r"(\\(wide)?tilde\{)?(O|o|\\math(cal|rm|scr)\{O\}|\\[Oo]mega|\\Theta)\}?")
_ENCLOSING = ("(", "[", "\\{")


def is_one_bracket(nodes: Nodes) -> bool:
    closings = (
        n
        for n, (node, d) in enumerate(with_depths(nodes))
        if d == 1 and node.text in commands.CLOSERS
    )
    is_pair = commands.BRACKETS.get(nodes[0].text) == nodes[-1].text
    return is_pair and next(closings, None) == len(nodes) - 1


def declared_start(nodes: Nodes) -> Nodes:
    """What an `opaque` statement names. H(\\cdot) means H, with any arguments."""
    if any(node.is_operator for node, depth in with_depths(nodes) if depth == 0) and not (
        nodes[0].text in commands.BIG_OPERATORS or nodes[0].text == nodes[-1].text in ("|", "\\|")
    ):
        raise InputError("an opaque term is one factor; put brackets around a sum", nodes[0].place)
    match = re.search(r"\(([*,;]|\.\.)+\)$", written(nodes))
    return nodes[: max(n for n, node in enumerate(nodes) if node.text == "(")] if match else nodes


def read(formula: "Formula") -> Factor | None:
    context = formula.context
    head, is_declared = _head(formula)
    if not head:
        return None
    formula.position += len(head)
    first, kind = head[0], "" if is_declared else written(head)
    if first.text in commands.BIG_OPERATORS or head[-1].text not in (*commands.CLOSERS, "|", "\\|"):
        scripts = _scripts(formula, is_declared and first.text not in commands.BIG_OPERATORS)
        source = [*head, *scripts, *_operand(formula, first, kind)]
    else:
        source = list(head)
    if first.text in commands.BIG_OPERATORS and len(source) > 2 and source[1].text == "_":
        index = (source[2].parts[0] if source[2].parts else source[2:])[:1]
        context.ended.update({node.text.lstrip("\\"): first.place for node in index})
    is_open = first.text in commands.BIG_OPERATORS or formula.peek(-1).text not in commands.CLOSERS
    is_chance = bool(_CHANCE.fullmatch(kind)) and "^{-" not in written(source[: len(head) + 4])
    quantity = _quantity(context, source, is_chance)
    takes_power = not is_open or is_declared
    return Factor(
        quantity, shape=Shape.ATOM if takes_power else Shape.FUNCTION, is_operator=not is_declared
    )


def _head(formula: "Formula") -> tuple[Nodes, bool]:
    """How the quantity here starts, and whether it was declared. A name of the claim wins."""
    context, node = formula.context, formula.peek()
    rest = formula.nodes[formula.position : formula.position + 200]
    matches = [
        rest[:size]
        for start in context.opaque
        if start[0].text == node.text and written(rest[: (size := len(start))]) == written(start)
    ]
    if matches:
        head = max(matches, key=len)
    else:
        head = rest[: 2 if formula.run() == "Pr" else 1]
        text, following = written(head), formula.peek(len(head)).text
        is_growth = _GROWTH.fullmatch(text) and following in ("(", "_")
        if not (is_growth or _CHANCE.fullmatch(text) or _MEAN.fullmatch(text)):
            return (), False
    return ((), False) if _is_named(formula, len(head)) else (head, bool(matches))


def _is_named(formula: "Formula", least: int) -> bool:
    """Whether a name with a meaning starts here, and takes at least so many nodes."""
    context, cursor = formula.context, Cursor(formula.nodes, formula.peek().place, formula.plain)
    cursor.position = formula.position
    if not starts_name(cursor.peek()):
        return False
    try:
        name = read_name(cursor, lambda run: context.is_word(run, cursor.peek().place))
    except InputError:
        return False
    is_known = context.variable(name.name) or context.definition(name.name)
    is_built_in = len(name.stem) > 1 and formula.peek().is_letter and name.stem != "Pr"
    is_long_enough = cursor.position - formula.position >= least
    return is_long_enough and bool(is_known or is_built_in or context.is_sequence(name.family))


def _scripts(formula: "Formula", may_stand_alone: bool) -> Nodes:
    start = formula.position
    while formula.text in ("_", "'", "^"):
        if (
            formula.text == "^"
            and may_stand_alone
            and formula.peek(2).text not in (*_ENCLOSING, "_")
        ):
            break
        formula.accept("'") or formula.script()
    return formula.since(start)


def _operand(formula: "Formula", first: Node, kind: str) -> Nodes:
    """Where its reach is in doubt it takes more, since one quantity fits either reading."""
    start, is_mean = formula.position, bool(_MEAN.fullmatch(kind))
    opening = formula.peek()
    if opening.text == GROUP and opening.parts[0] and is_one_bracket(opening.parts[0]):
        inside: Nodes | None = formula.take().parts[0][1:-1]
        opening = opening.parts[0][0]
    elif opening.text in _ENCLOSING:
        formula.position += (size := _bracket_size(formula.nodes[start:]))
        inside = formula.since(start)[1:-1] if size else formula.bracketed()
    else:
        inside = None
    if inside is None and kind and not is_mean:
        if "1" not in kind and "I" not in kind:
            raise InputError(f"{kind} needs its argument in brackets", first.place)
        return ()
    goes_on = formula.text == "^" or (formula.text in _ENCLOSING and opening.text == "(")
    is_clear = opening.text == "[" and inside is not None and not has_outer(inside, commands.SIGNS)
    if first.text in commands.BIG_OPERATORS or (
        is_mean and (inside is None or (goes_on and not is_clear))
    ):
        _skip_product(formula)
        return formula.since(start)
    if inside is None:
        return ()
    left = "[" if is_mean or _CHANCE.fullmatch(kind) else opening.text
    return [Node(left, first.place), *inside, Node(commands.BRACKETS[left], first.place)]


def _bracket_size(nodes: Nodes) -> int:
    """With any closing bracket, since an event may hold an interval such as (0, 1]."""
    pairs = enumerate(with_depths(nodes), 1)
    return next((n for n, (node, d) in pairs if d == 1 and node.text in commands.CLOSERS), 0)


def _skip_product(formula: "Formula") -> None:
    bars = norms = 0
    while (node := formula.peek()).text:
        is_inside = bars % 2 or norms % 2
        after_operand = formula.peek(-1).ends_operand
        is_end = node.is_relation or node.text in (
            ",",
            ";",
            *commands.VAGUE_RELATIONS,
            *commands.CONNECTIVES,
        )
        if node.text in (*commands.CLOSERS, "\\pm", "..") or (is_end and not is_inside):
            break
        if (
            not is_inside
            and after_operand
            and (node.text in commands.SIGNS or (node.text == "|" and formula.bars))
        ):
            break
        bars, norms = bars + (node.text == "|"), norms + (node.text == "\\|")
        if node.text in commands.BRACKETS:
            formula.bracketed()
        else:
            formula.script() if node.text in ("^", "_") else formula.take()
    if bars % 2 or norms % 2:
        raise InputError("it is not clear where this term ends; add brackets", formula.peek().place)


def _quantity(context: Context, source: Nodes, is_chance: bool) -> Parsed:
    place, arguments = source[0].place, list[str]()
    template = written(_with_holes(context, source, arguments))
    # A letter in \hat{p} or in text is not that variable, yet the quantity may change with it.
    pieces = [node.text.lstrip("\\") for node in everything(source)]
    pieces += re.findall(r"[^\W\d_]{2,}", written(source))
    known = [*context.bound, *context.scope.names]
    hidden = [name for name in known if any(context.variable(p) == name for p in set(pieces))]
    hidden += [
        name for name in known if context.is_sequence(name) and name.partition("_")[0] in pieces
    ]
    occurrence = ""
    if _has_growth(source):
        if not context.owner:
            raise InputError(
                "each O(…) is a quantity of its own, so it cannot be given a name", place
            )
        occurrence, hidden = f"{context.owner} {next(context.occurrences)}", known
    names = (word(name, place) for name in dict.fromkeys([*arguments, *hidden]))
    return parsed(
        "opaque",
        word(template, place),
        word(occurrence, place),
        word("1" * is_chance, place),
        *names,
    )


def _has_growth(nodes: Nodes) -> bool:
    for node, following in zip(nodes, [*nodes[1:], None], strict=True):
        if following and following.text in ("(", "_") and _GROWTH.fullmatch(written([node])):
            return True
    return any(_has_growth(part) for node in nodes for part in node.parts if part)


def _with_holes(context: Context, nodes: Nodes, arguments: list[str]) -> list[Node]:
    """Each variable becomes #n#, where n is its place among the arguments."""
    cursor, result = Cursor(nodes, nodes[0].place, context.plain), []
    while (node := cursor.peek()).text:
        start = cursor.position
        if variable := _variable(context, cursor):
            arguments += [variable] * (variable not in arguments)
            result.append(Node(f"#{arguments.index(variable)}#", node.place))
            continue
        cursor.position = start + 1
        if node.text not in (TEXT, UPRIGHT, *commands.MARKS):
            parts = (tuple(_with_holes(context, p, arguments)) if p else p for p in node.parts)
            node = replace(node, parts=tuple(parts))
        result.append(node)
    return result


def _variable(context: Context, cursor: Cursor) -> str | None:
    if not starts_name(cursor.peek()):
        return None
    try:
        name = read_name(cursor, lambda run: context.is_word(run, cursor.peek().place))
    except InputError:
        return None
    variable = context.variable(name.name)
    is_number = variable and not context.is_sequence(variable) and name.exponent is None
    return variable if is_number else None

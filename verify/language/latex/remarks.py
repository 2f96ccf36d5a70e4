"""Taking remarks off a row of a display. A condition is kept, since it is part of the claim."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from verify.errors import InputError
from verify.language.latex import commands
from verify.language.latex.nodes import (
    COLUMN,
    GAP,
    GROUP,
    TEXT,
    Node,
    Nodes,
    has_relation,
    with_depths,
    words_of,
)
from verify.language.printer import shorten

ADVICE = "state what it says in the annotation, and add 'ignore remarks'"

_REASON = re.compile(
    r"(by|since|as|because|using|from|see|cf|due|via|apply\w*|per)\b(?! long)", re.I
)
_CONDITION = re.compile(
    r"((for|if|when|whenever|where|provided|assuming|with|as long as)"
    r"( (all|any|every|each|that))?)\b",
    re.I,
)
# These change what is claimed, in a way that no given line can say.
_QUALIFIER = re.compile(
    r"\b(or|unless|otherwise|else|iff|only|some|implies|then|not|probability|a\.s|w\.h?\.?p|almost"
    r"|eventually|large|small|up to|s\.t|such that|subject|mod|exists?|if|when\w*|provided)\b",
    re.I,
)
_LEADS_ON = re.compile(r"\b(by|since|as|because|using|from|of|with|and|for|to|that|in|at)$", re.I)
_APART = (GAP, COLUMN, ",", ";", ".")


@dataclass(frozen=True)
class Condition:
    nodes: tuple[Node, ...]
    is_announced: bool  # By a word such as "if". Otherwise it may be a reason, or a claim.


@dataclass(frozen=True)
class Remarks:
    is_name: Callable[[Node], bool]  # Whether some text is a declared name, as \text{err} may be.
    ignored: bool

    def take(self, row: Nodes) -> tuple[list[Node], list[Condition]]:
        kept: list[Node] = []
        depths = [depth for _, depth in with_depths(row)]
        position = 0
        while position < len(row):
            node, rest = row[position], row[position:]
            stop = self._end(kept, rest) if depths[position] == (node.text == "(") else 0
            if not stop:
                kept.append(node)
            elif _words(rest[:stop]).lower() == "and":
                kept.append(Node(",", node.place))
            elif (condition := self._condition(rest[:stop])) and not self.ignored:
                return [*kept, *self._after(rest[stop:])], [condition]
            position += stop or 1
        return kept, []

    def _after(self, rest: Nodes) -> list[Node]:
        kept, conditions = self.take(rest)
        if conditions or any(node.text not in _APART for node in kept):
            raise InputError(f"a condition must end its row; {ADVICE}", rest[0].place)
        return kept

    def _is_prose(self, node: Node) -> bool:
        return node.text in commands.REFERENCES or (node.text == TEXT and not self.is_name(node))

    def _end(self, before: Nodes, rest: Nodes) -> int:
        """Where the remark that starts here ends, or 0 if none does."""
        first = rest[0]
        is_apart = not before or before[-1].text in _APART
        if first.text == "(":
            stop = next(
                (n for n, (_, d) in enumerate(with_depths(rest)) if d == 1 and _.text == ")"), 0
            )
            inside = rest[1:stop]
            follows = any(node.text not in _APART for node in before)
            opens_with_prose = bool(inside) and self._is_prose(inside[0])
            if opens_with_prose and (
                is_apart or " " in _words(inside[:1]) or _REASON.match(_words(inside))
            ):
                return stop + 1 if follows or not has_relation(rest) else 0
            is_aside = has_relation(inside) or any(n.text in ("\\in", "\\forall") for n in inside)
            return stop + 1 if is_apart and follows and is_aside else 0
        if first.text == "\\forall":
            return len(rest)
        if not self._is_prose(first):
            return 0
        words = _words(rest[:1])
        if words.startswith("("):
            sizes = range(1, min(len(rest), 200) + 1)
            return next((n for n in sizes if _is_balanced(_words(rest[:n]))), len(rest))
        if words.lower() == "and" or not words.strip(".,;"):
            return 1
        is_known = _REASON.match(words) or _CONDITION.match(words)
        return len(rest) if is_known or is_apart or " " in words else 0

    def _condition(self, remark: Nodes) -> Condition | None:
        """None if the remark only gives a reason."""
        first, words = remark[0], _words(remark).strip("(). ,;")
        if self.ignored or not words:
            return None
        if _CONDITION.match(words) or words.startswith("\\forall"):
            return Condition(_maths(remark, words), is_announced=True)
        if first.text == "(" and not any(map(self._is_prose, remark)):
            return Condition(tuple(remark[1:-1]), is_announced=False)
        is_reason = bool(_REASON.match(words))
        is_closed = _words(remark).startswith("(")
        if (is_reason or not _QUALIFIER.search(words)) and (is_closed or self._is_whole(remark)):
            return None
        cause = f"the remark '{shorten(words, 60)}' may be part of the claim"
        raise InputError(f"{cause}; declare it if it is a name, or {ADVICE}", first.place)

    def _is_whole(self, remark: Nodes) -> bool:
        """Whether all the maths in a remark belongs to its sentence."""
        leads_on = False
        for position, node in enumerate(remark):
            following = remark[position + 1] if position + 1 < len(remark) else None
            if self._is_prose(node):
                leads_on = bool(_LEADS_ON.search(_words([node])))
            elif node.text in (GAP, COLUMN):
                leads_on = False
            elif not (leads_on or node.is_digit or node.text in (*_APART, "(", ")")):
                return False
            if leads_on and self._is_prose(node) and following and following.is_relation:
                return False
        return True


def _is_balanced(words: str) -> bool:
    return words.count("(") <= words.count(")")


def _words(nodes: Nodes) -> str:
    pieces = (f" {words_of(n.parts[0])} " if n.text == TEXT else words_of([n]) for n in nodes)
    return " ".join("".join(pieces).split())


def _maths(remark: Nodes, words: str) -> tuple[Node, ...]:
    """A condition's formulas, with commas in place of its words."""
    nodes: list[Node] = []
    prose = ""
    is_enclosed = _words(remark).startswith("(")
    for node in remark:
        in_maths = node.text != TEXT
        for part in (node,) if in_maths else node.parts[0]:
            if part.text in ("$", "\\(", "\\)"):
                in_maths = not in_maths
            elif in_maths and part.text not in (GAP, COLUMN, "\\forall", ":"):
                nodes.append(part)
            else:
                prose += "" if in_maths else " " * part.spaced + words_of([part])
                nodes.append(Node(",", part.place))
        prose += " " * (node.text in (TEXT, GROUP))
    rest = _CONDITION.sub("", " ".join(prose.split()))
    if set(re.findall(r"[\w\\]+", rest.lower())) - {"and"}:
        cause = f"the condition '{shorten(words, 60)}' cannot be read"
        raise InputError(f"{cause}; {ADVICE}", remark[0].place)
    while nodes and nodes[-1].text in (",", ".", ";"):
        nodes.pop()
    if is_enclosed:
        nodes = nodes[
            remark[0].text == "(" : len(nodes) - (bool(nodes) and _closes_more(nodes, remark))
        ]
    return tuple(nodes)


def _closes_more(nodes: Nodes, remark: Nodes) -> bool:
    """Whether the last node is the bracket that ends the remark."""
    return nodes[-1].text == ")" and nodes[-1] is remark[-1]

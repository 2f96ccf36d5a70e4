"""Taking remarks off a row of a display. A condition is kept, since it is part of the claim."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import takewhile

from verify.errors import InputError
from verify.language.latex import commands
from verify.language.latex.asides import condition_in
from verify.language.latex.nodes import (
    COLUMN,
    GAP,
    GROUP,
    TEXT,
    Node,
    Nodes,
    has_outer,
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
    r"\b(or|unless|otherwise|else|iff|only|some|implies|then|not|a\.s|w\.h?\.?p|almost"
    r"|eventually|small|up to|s\.t|such that|subject|mod|exists?|if|when\w*|provided"
    r"|(?<!total )probability|large(?![ -](deviation|numbers))"
    r"|asymptotic\w*|in expectation|in the limit|on average|on the event|a\.e|false|fails?)\b"
    r"|^in [(\[].*,",
    re.I,
)
_LEADS_ON = re.compile(r"\b(by|since|as|because|using|from|of|with|and|for|to|that|in|at)$", re.I)
_GOES_ON = re.compile(r"\$ ?([-+/=<>]|\\[lg]e\b|\*.*\w)")
_APART = (GAP, COLUMN, ",", ";", ".")


@dataclass(frozen=True)
class Condition:
    nodes: tuple[Node, ...]
    is_announced: bool  # By a word such as "if". Otherwise it may be a reason, or a claim.
    leads: bool = False  # Whether it stands before its formula.


@dataclass(frozen=True)
class Remarks:
    is_name: Callable[[Node], bool]  # Whether some text is a declared name, as \text{err} may be.
    ignored: bool

    def take(self, row: Nodes, is_first: bool) -> tuple[list[Node], list[Condition]]:
        kept: list[Node] = []
        depths = [depth for _, depth in with_depths(row)]
        found: list[Condition] = []
        position = _opening(row, is_first)
        if position and (condition := self._condition(row[: position - 1])):
            found.append(replace(condition, leads=True))
        while position < len(row):
            node = row[position]
            may_start = node.text in ("(", "\\forall") or self._is_prose(node)
            rest = row[position:] if may_start and depths[position] == (node.text == "(") else ()
            stop = self._end(kept, rest) if rest else 0
            if not depths[position] and _is_membership(kept, row, position):
                tail = _trimmed(row[position:])
                return kept, found + [Condition(tail, is_announced=False)] * (not self.ignored)
            if not stop:
                kept.append(node)
            elif _words(rest[:stop]).lower() == "and":
                kept.append(Node(",", node.place))
            elif (condition := self._condition(rest[:stop])) and not self.ignored:
                return [*kept, *self._after(rest[stop:])], [*found, condition]
            position += stop or 1
        return kept, found

    def beside(self, node: Node) -> list[Condition]:
        """What a \\tag or an \\intertext adds to the claim."""
        if self.ignored or not node.parts:
            return []
        remark = [Node(TEXT, node.place, parts=node.parts)]
        if node.text == "\\tag" and " " in _words(remark):
            return list(filter(None, [self._condition(remark)]))
        maths = condition_in(remark)
        return [Condition(maths, is_announced=False)] if maths else []

    def _after(self, rest: Nodes) -> list[Node]:
        if any(node.text not in _APART for node in rest):
            raise InputError(f"a condition must end its row; {ADVICE}", rest[0].place)
        return list(rest)

    def _is_prose(self, node: Node) -> bool:
        return node.text in commands.REFERENCES or (node.text == TEXT and not self.is_name(node))

    def _end(self, before: Nodes, rest: Nodes) -> int:
        """Where the remark that starts here ends, or 0 if none does."""
        first, last = rest[0], next((n for n in reversed(before) if n.text not in _APART), None)
        # Where an operand is due, text is taken for one, unless it plainly gives a reason.
        may_end = last is not None and last.ends_operand
        is_apart = may_end and before[-1].text in _APART
        if first.text == "(":
            closed = (
                n
                for n, (node, depth) in enumerate(with_depths(rest))
                if (node.text, depth) == (")", 1)
            )
            inside = rest[1 : next(closed, 0)]
            is_prose = bool(inside) and self._is_prose(inside[0])
            is_aside = is_prose or has_relation(inside) or has_outer(inside, ("\\in", "\\forall"))
            is_plain = is_prose and (_is_known(_words(inside)) or inside[0].text != TEXT)
            return len(inside) + 2 if is_plain or (is_apart and is_aside) else 0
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
        is_remark = _is_known(words) or (may_end and _QUALIFIER.match(words))
        return len(rest) if is_remark or is_apart else 0

    def _condition(self, remark: Nodes) -> Condition | None:
        """None if the remark only gives a reason."""
        first, words = remark[0], _words(remark).strip("(). ,;")
        if self.ignored or not words:
            return None
        if _CONDITION.match(words) or words.startswith("\\forall"):
            return Condition(_maths(remark, words), is_announced=True)
        if first.text == "(" and not any(map(self._is_prose, remark)):
            return Condition(tuple(remark[1:-1]), is_announced=False)
        if maths := condition_in(remark):
            return Condition(_trimmed(maths), is_announced=False)
        is_reason = bool(_REASON.match(words))
        is_clear = not (_QUALIFIER.search(words) or _GOES_ON.match(words))
        is_closed = _words(remark).startswith("(")
        if (is_reason or is_clear) and (is_closed or self._is_whole(remark)):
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


def _opening(row: Nodes, is_first: bool) -> int:
    """How many nodes a leading `\\forall x > 0:` takes, with the colon or space that ends it."""
    head = row[0].text if row else ""
    if head != "\\forall" and not (head == TEXT and _CONDITION.match(_words(row[:1]))):
        return 0
    outer = [n for n, (_, depth) in enumerate(with_depths(row)) if not depth]
    colons = [n for n in outer if row[n].text == ":"]
    gaps = [n for n in outer[2:] if row[n].text == GAP and row[n - 1].text != GAP]
    end = colons[0] if colons else gaps[0] if len(gaps) == 1 and is_first else len(row)
    # After a mere space, a further condition may follow.
    is_own_row = not colons and any(node.text in (TEXT, "\\forall") for node in row[end:])
    return end + 1 if has_relation(row[end:]) and not is_own_row else 0


def _is_membership(before: Nodes, row: Nodes, position: int) -> bool:
    """As in `…, \\quad p, q \\in (0, 1)`."""
    if not before or before[-1].text not in (GAP, COLUMN, ","):
        return False
    names = takewhile(lambda node: node.text != "\\in", row[position : position + 20])
    ahead = [node.is_letter or node.text in (*commands.LETTERS, ",") for node in names]
    is_member = [node.text for node in row[position + len(ahead) :][:1]] == ["\\in"]
    return is_member and bool(ahead) and all(ahead) and has_relation(before)


def _trimmed(nodes: Nodes) -> tuple[Node, ...]:
    kept = [node for node in nodes if node.text not in (GAP, COLUMN)]
    while kept and kept[-1].text in _APART:
        kept.pop()
    return tuple(kept)


def _is_known(words: str) -> bool:
    return bool(_REASON.match(words) or _CONDITION.match(words))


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
    nodes = list(_trimmed(nodes))
    if is_enclosed and nodes:  # Its brackets may stand in the text or outside it.
        return tuple(nodes[remark[0].text == "(" : len(nodes) - (nodes[-1] is remark[-1])])
    return tuple(nodes)

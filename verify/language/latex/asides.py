"""Finding a condition that prose states in passing, as in `(valid for $x > 0$)`."""

import re
from collections.abc import Iterator

from verify.language.latex.nodes import (
    COLUMN,
    GAP,
    TEXT,
    Node,
    Nodes,
    has_outer,
    has_relation,
    split,
    words_of,
)

_RESTRICTS = re.compile(
    r"(\b(for|if|when(ever)?|once|given|provided|assum(e|ing)|suppos(e|ing)|(soon|long) as"
    r"|choos(e|ing)|set(ting)?|tak(e|ing)|let(ting)?|pick(ing)?)( (all|any|every|each|that))?"
    r"|^\(?at)$",
    re.I,
)
_STATES_A_FACT = re.compile(r"\b(since|because|recall\w*|fact|not(e|ing))\b", re.I)
_SIGNS = ("=", "<", ">", "\\le", "\\ge", "\\ne", "\\in")
_SHIFTS = ("$", "\\(", "\\)")


def condition_in(remark: Nodes) -> tuple[Node, ...] | None:
    """Only its first statement counts: a later one may be the condition of a fact it cites."""
    told = ""
    for words, maths in _stretches(remark):
        told = f"{told} {words}".strip()
        if _STATES_A_FACT.search(told):
            return None
        if has_outer(maths, ["\\to"]) and re.search(r"\b(as|for|when)$", told):
            return maths
        if has_relation(maths) or has_outer(maths, ["\\in"]):
            is_bare = not told.strip("( ") and any(map(_is_plain, split(maths, _SIGNS)))
            return maths if is_bare or _RESTRICTS.search(told) else None
    return None


def _is_plain(side: Nodes) -> bool:
    """One name or one number. A cited inequality seldom has such a side."""
    return len(side) == 1 or all(node.is_digit or node.text in (".", "/") for node in side)


def _stretches(remark: Nodes) -> Iterator[tuple[str, tuple[Node, ...]]]:
    """Each formula, with the words just before it."""
    words: list[Node] = []
    maths: list[Node] = []
    is_enclosed = bool(remark) and remark[0].text == "(" and remark[-1].text == ")"
    for node in remark[1:-1] if is_enclosed else remark:
        in_maths = node.text != TEXT
        for part in (node,) if in_maths else node.parts[0]:
            if part.text in _SHIFTS:
                in_maths = not in_maths
            elif part.text in (GAP, COLUMN):
                continue
            elif in_maths:
                maths.append(part)
            else:
                if maths:
                    yield words_of(words), tuple(maths)
                    words, maths = [], []
                words.append(part)
    yield words_of(words), tuple(maths)

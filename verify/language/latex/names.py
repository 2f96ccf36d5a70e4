"""Names, as the proof language spells them: \\hat\\eta_1 is eta_hat_1."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from verify.errors import InputError, Place, near_match
from verify.language.latex import commands
from verify.language.latex.cursor import Cursor
from verify.language.latex.nodes import GROUP, TEXT, UPRIGHT, Node, Nodes, shown, words_of, written

# A variable may take a constant's letter. It is then kept under another form of that letter.
_SHADOWS = {"e": "𝑒", "pi": "π"}
_SUFFIXES = {*commands.MARKS.values(), *commands.SUPERSCRIPT_MARKS.values(), "rm"}


@dataclass(frozen=True)
class Written:
    """A name, and the exponent that was written among its scripts."""

    stem: str
    subscript: Nodes
    suffix: str  # A star or primes.
    exponent: Nodes | None
    source: str
    place: Place

    @property
    def name(self) -> str:
        return self.stem + _index(self.subscript) + self.suffix

    @property
    def family(self) -> str:
        """The sequence that it would be an item of."""
        return self.stem + self.suffix

    def mentions(self, index: str) -> bool:
        parts = set(re.findall(r"[^\W\d_]+", self.name)[1:]) - _SUFFIXES
        return index in parts or any(len(index) == 1 and index in p for p in parts if len(p) < 3)


class Undeclared(InputError):
    def __init__(self, name: Written, known: Iterable[str], is_call: bool, ends: str) -> None:
        self.name, self.is_call = name, is_call
        self.ends = ends  # The range of the index in its subscript, if it has one.
        known = list(known)
        source = name.source
        advice = near_match(name.name, known) if len(name.name) > 1 else ""
        if ends:
            advice = f"; declare a sequence with 'real {source.partition('_')[0]}[{ends}]'"
        elif is_call:
            advice = (
                f"; declare it with 'real {source}', 'define {source}(x) = …' or 'opaque {source}'"
            )
        advice = advice or f"; declare it with 'real {source}' or 'int {source}'"
        super().__init__(f"'{source}' is not declared{advice}", name.place)


def declared(name: str) -> str:
    return _SHADOWS.get(name, name)


def starts_name(node: Node) -> bool:
    return node.is_letter or node.text in (*commands.LETTERS, *commands.MARKS, TEXT, UPRIGHT)


def read_name(cursor: Cursor, is_word: Callable[[str], bool]) -> Written:
    """Letters that touch are one name only if `is_word` says so."""
    start, place = cursor.position, cursor.peek().place
    stem, subscript = _stem(cursor, is_word)
    marks, primes, exponent, stop = "", "", None, cursor.position
    while cursor.text in ("_", "'", "^"):
        if cursor.accept("'"):
            primes += "'"
        elif cursor.text == "_":
            if subscript:
                raise InputError("this is a second subscript; add braces", cursor.peek().place)
            subscript = cursor.script()
        elif mark := _mark(cursor.peek(1)):
            cursor.script()
            marks, primes = (marks, primes + mark) if mark[0] == "'" else (marks + mark, primes)
        elif exponent is None and not subscript and cursor.peek(2).text == "_":
            exponent = cursor.script()
        else:
            break
        stop = stop if exponent else cursor.position
    source = shown(cursor.nodes[start:stop]) + (f"_{{{shown(subscript)}}}" if exponent else "")
    return Written(stem, subscript, marks + primes, exponent, source, place)


def new_name(cursor: Cursor) -> str:
    """One that is being declared."""
    if not starts_name(cursor.peek()):
        raise InputError("a name should come here", cursor.peek().place)
    name = read_name(cursor, lambda _: True)
    if name.exponent or cursor.text == "^":
        raise InputError("a name may end with a prime or a star, but not a power", name.place)
    return declared(name.name)


def _stem(cursor: Cursor, is_word: Callable[[str], bool]) -> tuple[str, Nodes]:
    if cursor.peek().is_letter:
        runs = [cursor.run(is_identifier=True)] * cursor.plain + [cursor.run()]
        stem = next((run for run in runs if len(run) > 1 and is_word(run)), cursor.text)
        cursor.position += len(stem)
        return stem, ()
    node = cursor.take()
    if node.text in (TEXT, UPRIGHT):
        letters = re.sub(r"\\?[_-]", "_", words_of(node.parts[0]).replace(" ", ""))
        if not re.fullmatch(r"[^\W\d_]\w*", letters):
            raise InputError(f"'{shown([node])}' is not a name", node.place)
        return letters + "_rm" * (len(letters) == 1), ()
    if node.text not in commands.MARKS:
        return node.text[1:], ()
    inside = Cursor(node.parts[0], node.place, plain=False)
    is_font = commands.MARKS[node.text] in ("bf", "bb", "cal", "scr", "frak")
    if starts_name(inside.peek()):
        marked = read_name(inside, lambda _: is_font)
        if not (inside.text or marked.exponent or marked.suffix):
            return f"{marked.stem}_{commands.MARKS[node.text]}", marked.subscript
    raise InputError(f"'{shown([node])}' is not a name", node.place)


def _mark(script: Node) -> str:
    texts = [node.text for node in (script.parts[0] if script.text == GROUP else (script,))]
    if set(texts) == {"\\prime"}:
        return "'" * len(texts)
    mark = commands.SUPERSCRIPT_MARKS.get(texts[0]) if len(texts) == 1 else None
    return f"_{mark}" if mark else ""


def _index(subscript: Nodes) -> str:
    if not subscript:
        return ""
    text = re.sub(r"\\(?:text|mathrm)\{([^{}]*)\}", r"\1", written(subscript))
    if re.fullmatch(r"\\?[^\W_]+", text):
        return "_" + text.lstrip("\\")
    return f"_{{{text}}}"

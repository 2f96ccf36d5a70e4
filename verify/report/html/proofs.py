"""Proofs as numbered lines, cut to a size that a page can bear."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from markupsafe import Markup, escape

from verify.display import plain
from verify.language import tree
from verify.language.printer import relation_text, shorten, text
from verify.language.tree import Expr, Relation
from verify.prover.statement import Step
from verify.report.html.formulas import Formulas

_LONGEST_FORMULA = 1_200  # Characters of source. A longer one is quoted, and cut.

Piece = str | Expr | Relation


@dataclass(frozen=True)
class Line:
    number: int
    depth: int
    statement: Relation | None
    reason: tuple[Piece, ...]


@dataclass(frozen=True)
class ShownLine:
    number: int
    depth: int
    statement: Markup
    reason: Markup


def numbered(steps: Sequence[Step]) -> list[Line]:
    """A step is followed by those on which it rests: deeper, unless it only reduces to one."""
    lines: list[Line] = []
    seen: dict[Step, int] = {}
    pending: list[tuple[Step, int, Relation | None, bool]]
    pending = [(step, 0, None, len(steps) == 1) for step in reversed(steps)]
    while pending:
        step, depth, above, alone = pending.pop()
        number, reason, parts = len(lines) + 1, step.reason, step.parts
        below = depth + 1
        if parts and step.statement and (first := seen.setdefault(step, number)) != number:
            reason, parts = (f"as in step {first}",), ()
        elif alone and len(parts) == 1 and step.statement and parts[0].statement:
            reason, below = (*reason, f" (from step {number + 1})"), depth
        lines.append(
            Line(number, depth, step.statement if step.statement != above else None, reason)
        )
        pending += [(p, below, step.statement or above, len(parts) == 1) for p in reversed(parts)]
    return lines


def typeset(
    lines: Sequence[Line], names: Sequence[str], link: Callable[[str], Markup | None], room: int
) -> tuple[list[ShownLine], int]:
    """The outermost lines that fit in `room` characters, and how many characters they take."""
    formulas = Formulas((expr for line in lines for expr in _expressions(line)), names)

    def written(piece: Piece) -> Markup:
        if isinstance(piece, str):
            cited = piece.startswith("by ") and link(piece.removeprefix("by "))
            return "by " + cited if cited else escape(plain(piece))
        source = relation_text(piece) if isinstance(piece, Relation) else text(piece)
        if len(source) > _LONGEST_FORMULA:
            return Markup("<code>{}</code>").format(plain(shorten(source, _LONGEST_FORMULA)))
        return (
            formulas.chain([piece]) if isinstance(piece, Relation) else formulas.expression(piece)
        )

    shown, used = [], 0
    for line in sorted(lines, key=lambda line: line.depth):
        claimed = written(line.statement) if line.statement else Markup()
        reason = Markup("").join(map(written, line.reason))
        if used + (size := len(claimed) + len(reason) + 80) > room:
            break
        used += size
        shown.append(ShownLine(line.number, line.depth, claimed, reason))
    return sorted(shown, key=lambda line: line.number), used


def _expressions(line: Line) -> Iterator[Expr]:
    for piece in (line.statement, *line.reason):
        if isinstance(piece, Relation):
            yield from tree.parts_of(piece)
        elif isinstance(piece, Expr):
            yield piece

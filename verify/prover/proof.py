"""Goals, the moves that methods propose, and the proofs that result."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from verify.language.tree import Expr, Relation
from verify.prover.algebra.facts import FALSE, Fact
from verify.prover.algebra.spelling import spell, spell_fact
from verify.prover.algebra.terms import Term
from verify.prover.statement import Step

if TYPE_CHECKING:
    from verify.prover.context import Context

# Words and formulas in turn, so that a report can typeset the formulas.
Reason = Sequence[str | Term | Fact | Expr | Relation]


@dataclass(frozen=True)
class Goal:
    """The fact holds at every point of the context at which its term is defined.

    So whoever poses a goal must know that its term is defined at the points that matter.
    """

    context: Context
    fact: Fact

    @property
    def term(self) -> Term:
        return self.fact.term


@dataclass(frozen=True)
class Proof:
    fact: Fact | None
    reason: Reason
    parts: Sequence[Proof] = ()

    def as_step(self) -> Step:
        reason = tuple(map(_spelled, self.reason))
        statement = spell_fact(self.fact) if self.fact and self.fact != FALSE else None
        return Step(statement, reason, tuple(part.as_step() for part in self.parts))


def _spelled(piece: str | Term | Fact | Expr | Relation) -> str | Expr | Relation:
    if isinstance(piece, Fact):
        return spell_fact(piece)
    return spell(piece) if isinstance(piece, Term) else piece


@dataclass(frozen=True)
class Reduction:
    """The goal follows from the subgoals.

    `labels` introduce the subgoals, as in a proof by cases. A `final` reduction loses nothing,
    so no other move is tried after it.
    """

    reason: Reason
    subgoals: Sequence[Goal]
    labels: Sequence[Reason] = ()
    final: bool = False


# A method yields moves, best first. A callable does its own search, within the work it is allowed.
Move = Reduction | Callable[[], Proof | None]
Method = Callable[[Goal], Iterator[Move]]

"""Termwise reasoning about sums, as a method of the general search."""

from collections.abc import Iterator

from verify.prover.proof import Goal, Method, Move, Proof
from verify.prover.sequences.knowledge import Knowledge
from verify.prover.sequences.linear import sums_in
from verify.prover.sequences.proving import by_sums, first_proof

# Closed forms and induction come later, and need most of the work.
_SHARE = 0.4


def term_by_term(goal: Goal) -> Iterator[Move]:
    session = goal.context.session

    def attempt() -> Proof | None:
        with session.allow(session.remaining * _SHARE):
            return first_proof(session, by_sums(Knowledge(goal.context), goal.fact, 0, True))
        return None

    if sums_in(goal.term):
        yield attempt


METHODS: tuple[Method, ...] = (term_by_term,)

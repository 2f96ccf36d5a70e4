"""z3 again, knowing that logarithms lie below their tangents and exponentials above theirs."""

from collections.abc import Iterator

from verify.prover import smt
from verify.prover.algebra.facts import compare
from verify.prover.algebra.terms import Kind
from verify.prover.proof import Goal, Move, Proof


def with_tangents(goal: Goal) -> Iterator[Move]:
    facts = [*smt.relevant_facts(goal.context, goal.fact), goal.fact.negated()]
    tangents = [
        compare(a.term, "<=", a.arg - 1) if a.kind is Kind.LN else compare(a.term, ">=", a.arg + 1)
        for a in goal.term.all_atoms
        if a.names and a.kind in (Kind.LN, Kind.EXP)
    ]

    def ask() -> Proof | None:
        clauses = [(fact,) for fact in (*facts, *tangents)]
        if smt.solve(goal.context, clauses, goal.context.session.remaining // 2).unsatisfiable:
            return Proof(goal.fact, ["by the tangents of ln and exp (z3)"])
        return None

    if tangents:
        yield ask

"""The search: each method proposes moves on a goal, cheap methods first."""

from verify.prover import signs
from verify.prover.algebra.facts import FALSE
from verify.prover.algebra.terms import Meaningless, TooLarge
from verify.prover.methods import (
    bounding,
    cases,
    contradiction,
    logarithms,
    simplify,
    solver,
    tangents,
)
from verify.prover.proof import Goal, Method, Move, Proof, Reduction

METHODS: tuple[Method, ...] = (
    simplify.eliminate_equalities,
    simplify.drop_signed_factors,
    cases.resolve_signs,
    solver.algebraic,
    simplify.factor_by_factor,
    logarithms.exponentiate,
    logarithms.take_logarithms,
    simplify.as_inequalities,
    contradiction.conflicting_facts,
    bounding.by_known_bounds,
    solver.abstracted,
    tangents.with_tangents,
)

_MAX_DEPTH = 40
# The part of the remaining work that one move may use, so that later ones get their turn.
_SHARE = 0.6


def search(goal: Goal) -> Proof | None:
    session = goal.context.session
    proofs, failures = session.memo("proofs"), session.memo("failures")
    if goal in proofs:
        proof: Proof = proofs[goal]
        return proof
    session.spend(1)
    allowed, cut_short = session.remaining, session.cut_short
    tried_with, session.stuck = failures.get(goal, (0, []))
    if allowed <= tried_with or goal in session.open_goals or len(session.open_goals) > _MAX_DEPTH:
        session.cut_short += tried_with != float("inf")
        return None
    session.open_goals.append(goal)
    trail: list[Goal] = []
    try:
        found = _quick(goal) or _try_methods(goal, trail)
    finally:
        session.open_goals.pop()
        session.stuck = [goal, *trail]
        failures[goal] = (allowed * 1.5, session.stuck)
    if found:
        proofs[goal] = found
    elif session.cut_short == cut_short:
        failures[goal] = (float("inf"), session.stuck)
    return found


def _quick(goal: Goal) -> Proof | None:
    context, fact = goal.context, goal.fact
    if not context.implies(fact):
        return None
    if fact in context.facts:
        reason = "as is known"
    elif not signs.is_plain(context, fact):
        reason = "by polynomial reasoning (z3)"
    elif fact.operator == "=" or not fact.term:
        reason = "by algebra"
    else:
        reason = "by the signs and ranges of its parts" if fact.term.names else "by evaluation"
    return Proof(fact, [reason])


def _try_methods(goal: Goal, trail: list[Goal]) -> Proof | None:
    """`trail` receives the goals at which the first move got stuck."""
    session = goal.context.session
    if not _plausible(goal):
        return None
    for method in METHODS:
        try:
            for move in method(goal):
                if isinstance(move, Reduction) and not all(map(_plausible, move.subgoals)):
                    continue
                final = isinstance(move, Reduction) and move.final
                session.stuck = []
                proof = None
                with session.allow(session.remaining * (1 if final else _SHARE)):
                    proof = _play(goal, move)
                if proof:
                    return proof
                trail[:] = trail or session.stuck
                if final:
                    return None
        except (TooLarge, Meaningless):
            continue
    return None


def _plausible(goal: Goal) -> bool:
    return goal.context.plausible(goal.fact)


def _play(goal: Goal, move: Move) -> Proof | None:
    if not isinstance(move, Reduction):
        return move()
    parts = []
    for position, subgoal in enumerate(move.subgoals):
        if not (proof := search(subgoal)):
            return None
        if move.labels and move.labels[position]:
            empty = ["this case cannot occur"] if subgoal.fact == FALSE else []
            proof = Proof(None, move.labels[position], [Proof(None, empty) if empty else proof])
        parts.append(proof)
    return Proof(goal.fact, move.reason, parts)

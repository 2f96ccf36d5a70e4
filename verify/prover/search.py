"""The search: each method proposes moves on a goal, cheap methods first."""

from dataclasses import replace
from functools import partial

from verify.prover import signs
from verify.prover.algebra.facts import FALSE
from verify.prover.algebra.terms import Meaningless, TooLarge
from verify.prover.calculus import enclosure, moves
from verify.prover.discrete import methods as discrete
from verify.prover.infinite import methods as infinite
from verify.prover.methods import (
    bounding,
    cases,
    contradiction,
    logarithms,
    rearranging,
    refinement,
    regions,
    simplify,
    solver,
)
from verify.prover.proof import Goal, Method, Move, Proof, Reduction
from verify.prover.sequences import methods as sequences

METHODS: tuple[Method, ...] = (
    simplify.eliminate_equalities,
    simplify.drop_signed_factors,
    cases.resolve_signs,
    solver.algebraic,
    *sequences.METHODS,
    *infinite.METHODS,
    *discrete.METHODS,
    simplify.factor_by_factor,
    simplify.as_inequalities,
    contradiction.conflicting_facts,
    moves.forget_other_variables,
    rearranging.square_a_transcendental_root,
    logarithms.exponentiate,
    logarithms.take_logarithms,
    rearranging.remove_a_variable,
    moves.along_a_variable,
    bounding.by_known_bounds,
    regions.small_integers,
    rearranging.square_a_root,
    logarithms.take_logarithms_anyway,
    regions.split_unsolved_facts,
    rearranging.contrapose,
    moves.order_the_bounds,
    solver.abstracted,
    enclosure.by_boxes,
    regions.open_a_bound,
    refinement.refine,
    *discrete.LAST_METHODS,
)

_MAX_DEPTH = 40
# The part of the remaining work that one move may use, so that later ones get their turn.
_SHARE = 0.65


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
                if proof := _play(goal, move):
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
    session = goal.context.session
    if not isinstance(move, Reduction):
        return session.attempt(move, _SHARE)
    parts = []
    for position, subgoal in enumerate(move.subgoals):
        if not (proof := session.attempt(partial(search, subgoal), 1 if move.final else _SHARE)):
            return None
        if move.labels and move.labels[position]:
            if subgoal.fact == FALSE:
                continue
            proof = Proof(None, move.labels[position], [proof])
        parts.append(proof)
    if not move.reason:
        return replace(parts[0], fact=goal.fact)
    return Proof(goal.fact, move.reason, parts)

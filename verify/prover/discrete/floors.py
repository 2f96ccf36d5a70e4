"""Integrality: residues, alternating signs, and a name for a rounded value."""

import math
from collections.abc import Iterator

from verify.prover import smt
from verify.prover.algebra.facts import Fact, compare
from verify.prover.algebra.terms import ONE, Atom, Kind, variable
from verify.prover.discrete.moves import replaced, unused_name
from verify.prover.methods.simplify import substituted
from verify.prover.proof import Goal, Move, Reason, Reduction

_MAX_MODULUS = 12


def _atoms(goal: Goal) -> list[Atom]:
    """Those of the goal and then those of the facts, the inner ones first."""
    terms = [goal.term]
    if any(fact.term.has(Kind.FLOOR, Kind.POWER) for fact in goal.context.facts):
        terms += [fact.term for fact in smt.relevant_facts(goal.context, goal.fact)]
    return [a for term in terms for a in term.all_atoms if a.names]


def _is_alternating(a: Atom) -> bool:
    return a.kind is Kind.POWER and a.arg == -ONE


def _period(a: Atom, integers: frozenset[str]) -> int:
    """A modulus whose residues settle the atom, or 1."""
    if a.kind is not Kind.FLOOR and not _is_alternating(a):
        return 1
    inside = a.args[-1]
    if not all(b.kind is Kind.VARIABLE and b.name in integers for b in inside.atoms):
        return 1
    if not all(k > 0 and k.denominator == 1 for monomial in inside.parts for _, k in monomial):
        return 1
    return math.lcm(*(c.denominator for c in inside.parts.values())) * (1 + _is_alternating(a))


def residues(goal: Goal) -> Iterator[Move]:
    context = goal.context
    for a in _atoms(goal):
        if not 1 < (modulus := _period(a, context.integers)) <= _MAX_MODULUS:
            continue
        name = min(a.names, key=lambda n: (_is_settled(a, n), n))
        quotient = unused_name(goal, "qrs")
        wider = Goal(context.with_integer(quotient), goal.fact)
        values = [variable(quotient) * modulus + r for r in range(modulus)]
        subgoals = [substituted(wider, name, value) for value in values]
        labels: list[Reason] = [["if ", variable(name), " = ", value] for value in values]
        yield Reduction(["by residues"], subgoals, labels)
        return


def _is_settled(a: Atom, name: str) -> bool:
    parts = (part for part in a.args[-1].summands() if name in part.names)
    return all(c.denominator == 1 for part in parts for c in part.parts.values())


def either_sign(goal: Goal) -> Iterator[Move]:
    for a in filter(_is_alternating, goal.term.all_atoms):
        subgoals = [replaced(goal, a, sign) for sign in (ONE, -ONE)]
        labels: list[Reason] = [["if ", a.term, " = ", sign] for sign in (ONE, -ONE)]
        yield Reduction(["by cases"], subgoals, labels)
        return


def name_floors(goal: Goal) -> Iterator[Move]:
    context = goal.context
    for a in (a for a in _atoms(goal) if a.kind is Kind.FLOOR):
        name = unused_name(goal, "mjq")
        # A ceiling is written as the negated floor of a negated term.
        sign = -1 if context.weak_sign(a.arg - a.arg.parts.get((), 0)) == -1 else 1
        floor = variable(name) * sign
        facts = [compare(floor, "<=", a.arg), compare(floor + 1, ">", a.arg)]
        low, high = context.range(a.arg).rational_ends()
        for level in sorted({0, 1, *(math.floor(end) for end in (low, high) if end is not None)}):
            for operator in (">=", "<"):
                if context.implies(compare(a.arg, operator, level)):
                    facts.append(compare(floor, operator, level))
        named = Goal(context.with_integer(name).assume(*facts), goal.fact)
        reason: Reason = ["writing ", variable(name), " for the integer ", a.term * sign]
        yield Reduction(reason, [replaced(named, a, floor)])
        return


def pinned(goal: Goal) -> Iterator[Move]:
    """Case splits on integers often leave a term between 0 and 0."""
    context = goal.context
    for fact in (fact for fact in context.facts if fact.operator == ">="):
        equality = Fact(fact.term, "=")
        shared = fact.term.names & goal.term.names & context.integers
        opposite = fact.about(-fact.term)
        if shared and opposite in context.facts:
            rest = context.only(f for f in context.facts if f not in (fact, opposite))
            yield Reduction(["since ", equality], [Goal(rest.assume(equality), goal.fact)])
            return

"""Asking z3 about facts, with each atom abstracted to a variable of which a little is known."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

import z3

from verify.prover.algebra.facts import Fact
from verify.prover.algebra.terms import Atom, Kind
from verify.prover.smtlib import Clause, Encoding

if TYPE_CHECKING:
    from verify.prover.context import Context

_STEPS_PER_UNIT = 300
# z3 does not count the steps of all its algebra, so a clock stands behind its limit.
_MILLISECONDS_PER_UNIT = 0.3


@dataclass(frozen=True)
class Answer:
    unsatisfiable: bool = False
    model: dict[Atom, Fraction] | None = None  # Only a candidate: it may fit no real point.


def relevant_facts(context: Context, fact: Fact) -> list[Fact]:
    """The facts that share a variable with this one, directly or through others."""
    names = set(fact.term.names or context.names)
    chosen: dict[Fact, None] = {}
    while more := [
        f for f in context.facts if f not in chosen and (f.term.names & names or not f.term.names)
    ]:
        chosen.update(dict.fromkeys(more))
        names.update(*(f.term.names for f in more))
    return list(chosen)


def entails(context: Context, fact: Fact, units: int, integers: bool = False) -> bool:
    facts = relevant_facts(context, fact)
    atoms = set(fact.term.all_atoms)
    near = [
        f for f in facts if all(a.kind is Kind.VARIABLE or a in atoms for a in f.term.all_atoms)
    ]
    for chosen in [near] if len(near) == len(facts) else [near, facts]:
        clauses = [(f,) for f in (*chosen, fact.negated())]
        if solve(context, clauses, units, integers).unsatisfiable:
            return True
    return False


def solve(
    context: Context, clauses: Sequence[Clause], units: int, integers: bool = False
) -> Answer:
    """Look for a point where some fact of each clause holds. All must be defined there."""
    session = context.session
    encoding = Encoding(context, clauses, integers)
    script = encoding.script()
    session.spend(5 + len(script) // 100)
    if script in session.queries:
        return Answer(unsatisfiable=True)
    failures = session.memo("z3 gave up")
    if failures.get(script, 0) >= units:
        return Answer()
    solver = z3.SolverFor("QF_NIRA") if encoding.has_integers else _real_solver()
    solver.set("rlimit", units * _STEPS_PER_UNIT)
    milliseconds = min(300 + units * _MILLISECONDS_PER_UNIT, session.seconds_left * 1000)
    solver.set("timeout", max(int(milliseconds), 1))
    solver.from_string(script)
    before = _steps(solver)
    result = solver.check()
    if result == z3.unknown:
        failures[script] = units
        session.hurried |= _steps(solver) - before < units * _STEPS_PER_UNIT and _ran_out(solver)
        session.cut_short += 1
        session.spend(units)
        return Answer()
    session.work += 10 + max(_steps(solver) - before, 0) // _STEPS_PER_UNIT
    if result == z3.sat:
        return Answer(model=encoding.atoms(_read_model(solver.model())))
    session.queries[script] = None
    return Answer(unsatisfiable=True)


def _ran_out(solver: z3.Solver) -> bool:
    return any(word in solver.reason_unknown() for word in ("timeout", "cancel", "memory"))


def _steps(solver: z3.Solver) -> int:
    statistics = solver.statistics()
    counted = "rlimit count" in statistics.keys()  # noqa: SIM118
    return int(statistics.get_key_value("rlimit count")) if counted else 0


def _real_solver() -> z3.Solver:
    return z3.Tactic("qfnra-nlsat").solver()


def _read_model(model: z3.ModelRef) -> dict[str, Fraction]:
    values = {}
    for declaration in model.decls():
        value = model[declaration]
        if declaration.arity() == 0 and z3.is_arith(value):
            value = value.approx(30) if z3.is_algebraic_value(value) else value
            text = value.as_string()
            if len(text) < 4000:
                values[declaration.name()] = Fraction(text)
    return values

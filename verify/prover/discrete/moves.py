"""The shapes of argument that the discrete methods share."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from verify.prover.algebra.facts import Fact, above_zero, compare
from verify.prover.algebra.substitution import rewrite
from verify.prover.algebra.terms import Atom, Kind, Term, atom, variable
from verify.prover.context import Context
from verify.prover.methods.cases import within
from verify.prover.proof import Goal, Reason, Reduction


def unused_name(goal: Goal, letters: str) -> str:
    taken = goal.context.names | goal.term.names
    numbered = (f"{letters[0]}{i}" for i in count(1))
    return next(name for names in (letters, numbered) for name in names if name not in taken)


def replaced(goal: Goal, a: Atom, value: Term) -> Goal:
    """The goal with an atom replaced everywhere by a term that equals it."""
    old = goal.context
    context = old.only(fact for fact in old.facts if a not in fact.term.all_atoms)
    for fact in (fact for fact in old.facts if a in fact.term.all_atoms):
        context = context.assume(fact.about(rewrite(old, fact.term, {a: value})))
    return Goal(context, goal.fact.about(rewrite(old, goal.term, {a: value})))


def split(goal: Goal, *cases: Fact) -> Reduction:
    """The cases must be defined wherever the goal is, and cover every point."""
    labels: list[Reason] = [["if ", case] for case in cases]
    return Reduction(["by cases"], [within(goal, case) for case in cases], labels)


def small_cases(context: Context, whole: Term, least: int) -> list[Fact]:
    """The cases in which an integer term is less than `least`, which is at least 1."""
    cases = [compare(whole, "=" if context.implies(Fact(whole, ">=")) else "<=")]
    cases += [compare(whole, "=", value) for value in range(1, least)]
    return [case for case in cases if not context.implies(case.negated())]


def beside(goal: Goal, cases: Sequence[Fact], main: Reduction) -> Reduction:
    """A reduction that holds outside some cases, together with those cases."""
    labels: list[Reason] = [[] for _ in main.subgoals]
    labels += [["if ", case] for case in cases]
    return Reduction(main.reason, [*main.subgoals, *(within(goal, c) for c in cases)], labels)


def is_under(goal: Goal, topic: str) -> bool:
    """Whether the search is inside a subgoal marked with the topic, which keeps it from looping."""
    session = goal.context.session
    return any(other in session.memo(topic) for other in session.open_goals)


def mark(goals: Iterable[Goal], topic: str) -> None:
    for goal in goals:
        goal.context.session.memo(topic)[goal] = True


@dataclass(frozen=True)
class Bound:
    """An atom lies above (side -1) or below (side 1) the value, if the needs are proved."""

    value: Term
    side: int
    rule: str
    needs: Sequence[Goal] = ()
    strict: bool = False

    def on(self, a: Atom) -> Fact:
        return above_zero((self.value - a.term) * self.side, self.strict)


def slopes(term: Term, a: Atom, positive: bool) -> list[Term] | None:
    """Terms that are all positive where the term grows with the atom, if it is that simple.

    Powers and the logarithm are allowed only for an atom that stays positive.
    """
    powers = term.collect(a)
    logs = powers.pop(0, Term({})).collect(atom(Kind.LN, a.term))
    rest = logs.pop(0, Term({}))
    if set(logs) - {1} or (not positive and (logs or set(powers) != {1})):
        return None
    found = [*(weight * k for k, weight in powers.items()), *logs.values()]
    return None if any(_mentions(part, a) for part in (rest, *found)) else found


def _mentions(term: Term, a: Atom) -> bool:
    """At any depth, the bodies of sums included."""
    return any(b is a or any(_mentions(arg, a) for arg in b.args) for b in term.atoms)


def needed_sides(goal: Goal, a: Atom, positive: bool = False) -> tuple[int, ...]:
    found = slopes(goal.term, a, positive) or []
    directions = {goal.context.weak_sign(slope) for slope in found}
    return (-1,) if directions == {1} else (1,) if directions == {-1} else (1, -1)


def with_bound(goal: Goal, a: Atom, bound: Bound, positive: bool = False) -> Goal:
    """An inequality that is enough, given the bound. With `positive`, atom and bound are so."""
    context = goal.context
    if needed_sides(goal, a, positive) == (bound.side,):
        found = slopes(goal.term, a, positive) or []
        gains = goal.fact.strict and bound.strict and any(map(context.sign, found))
        term = rewrite(context, goal.term, {a: bound.value})
        return Goal(context, above_zero(term, goal.fact.strict and not gains))
    known = context.assume(bound.on(a))
    return replaced(Goal(known, goal.fact), a, variable(unused_name(goal, "suv")))


def by_bounds(
    goal: Goal, a: Atom, bounds: Iterable[Bound], positive: bool = False
) -> Iterator[Reduction]:
    for bound in bounds:
        enough = with_bound(goal, a, bound, positive)
        if enough.context.plausible(enough.fact):
            relation = (" <" if bound.side > 0 else " >") + (" " if bound.strict else "= ")
            reason: Reason = [a.term, relation, bound.value, f", {bound.rule}"]
            yield Reduction(reason, [*bound.needs, enough])

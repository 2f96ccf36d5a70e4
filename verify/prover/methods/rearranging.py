"""Moves that change the shape of a goal: squaring, new variables, contraposition."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from verify.exact.balls import sign
from verify.language.tree import fresh_name
from verify.prover.algebra.factoring import divide
from verify.prover.algebra.facts import Fact, above_zero
from verify.prover.algebra.numeric import Point
from verify.prover.algebra.terms import Kind, Meaningless, Term, variable
from verify.prover.bounds import bounds_on
from verify.prover.methods.simplify import substituted
from verify.prover.proof import Goal, Move, Reduction
from verify.prover.signs import strip

_MAX_VARIABLES = 5
_MAX_SQUARED_SIZE = 200


def square_a_transcendental_root(goal: Goal) -> Iterator[Move]:
    """Derivatives of such a root only grow, so it goes before calculus starts."""
    bases = (a.arg for a in goal.term.atoms if a.kind is Kind.BASE)
    if any(b.names and b.kind in (Kind.LN, Kind.EXP) for base in bases for b in base.atoms):
        yield from square_a_root(goal)


def square_a_root(goal: Goal) -> Iterator[Move]:
    context, term, strict = goal.context, goal.term, goal.fact.strict
    if not goal.fact.is_inequality or term.size > _MAX_SQUARED_SIZE:
        return
    for a in reversed(term.atoms):
        if a.kind is Kind.EXP or not a.names:
            continue
        halves = {m: c for m, c in term.parts.items() if dict(m).get(a, 0).denominator == 2}
        root = Term(halves)
        rest = term - root
        seen = context.seen_signs(root) - {0}
        if not root or not rest or len(seen) != 1:
            continue
        larger, smaller = (root, -rest) if seen == {1} else (rest, -root)
        # There is nothing to show where the smaller side is negative.
        needed = above_zero(smaller, strict=not strict)
        where = context if context.implies(Fact(smaller, ">=")) else context.assume(needed)
        squares = above_zero(larger * larger - smaller * smaller, strict)
        yield Reduction(["squaring"], [Goal(context, Fact(larger, ">=")), Goal(where, squares)])
        return


def remove_a_variable(goal: Goal) -> Iterator[Move]:
    """Homogeneity and its like: after x = u*y, x = u/y or x = u ± y, the sign is free of y."""
    names = sorted(goal.term.names)
    if not goal.fact.is_inequality or not 2 <= len(names) <= _MAX_VARIABLES:
        return
    for name in reversed(names):
        others = [other for other in names if other != name]
        for count in range(len(others), 0, -1):
            for moved in combinations(others, count):
                for style in "*/+-":
                    if _looks_invariant(goal, name, moved, style):
                        with suppress(Meaningless):
                            yield from _changed(goal, name, moved, style)


def _looks_invariant(goal: Goal, name: str, moved: tuple[str, ...], style: str) -> bool:
    """Whether moving along the symmetry scales the term by one factor at all samples."""
    points = goal.context.samples(goal.term.names)[:3]
    goal.context.session.spend(1 + goal.term.size // 30)
    ratios = []
    for point in points:
        values = dict(point.values)
        values[name] = values[name] * 2 if style in "*/" else values[name] + 1
        for other in moved:
            x = values[other]
            values[other] = {"*": x * 2, "/": x / 2, "+": x + 1, "-": x - 1}[style]
        ratios.append(Point(values)(goal.term) / point(goal.term))
    finite = len(ratios) > 1 and all(ratio.is_finite() for ratio in ratios)
    return finite and not any(sign(ratio - ratios[0]) for ratio in ratios)


def _changed(goal: Goal, name: str, moved: tuple[str, ...], style: str) -> Iterator[Move]:
    y = variable(name)
    if style in "*/" and not goal.context.sign(y):
        return
    reason: list[str | Term] = ["writing"]
    # The new variables range over all reals, so each old point has a counterpart.
    changed = goal
    for other in moved:
        u = variable(fresh_name(other, {*changed.context.names, *changed.term.names}))
        value = {"*": u * y, "/": divide(u, y), "+": u + y, "-": u - y}[style]
        changed = substituted(changed, other, value)
        reason += [" " if len(reason) == 1 else ", ", variable(other), " = ", value]
    simpler = strip(changed.context, changed.term)
    if name not in simpler.names:
        yield Reduction(reason, [Goal(changed.context, goal.fact.about(simpler))])


def contrapose(goal: Goal) -> Iterator[Move]:
    """Exchange the goal with a premise that cannot be solved for one of its variables."""
    if not goal.fact.is_inequality or not goal.term.names:
        return
    context = goal.context
    stubborn = (
        fact for name in sorted(goal.term.names) for fact in bounds_on(context, name).unsolved
    )
    for fact in dict.fromkeys(stubborn):
        if fact.is_inequality:
            others = context.only(other for other in context.facts if other != fact)
            swapped = Goal(others.assume(goal.fact.negated()), fact.negated())
            if all(
                swapped.context is not earlier.context for earlier in context.session.open_goals
            ):
                yield Reduction(["if not, then ", fact, " would fail"], [swapped])

"""Cutting a context into parts on which each variable has plain bounds."""

import math
from collections.abc import Iterator

from verify.prover.algebra.derivatives import is_elementary
from verify.prover.algebra.factoring import factor
from verify.prover.algebra.facts import Fact, compare
from verify.prover.algebra.functions import is_integer
from verify.prover.algebra.terms import Term, as_term, variable
from verify.prover.bounds import as_quadratic, bounds_on
from verify.prover.calculus.moves import usable_segments
from verify.prover.methods.cases import by_cases, three_signs
from verify.prover.proof import Goal, Move

_MAX_ENUMERATED = 200
_PEELED = (1, 2, 3, 4, 6, 9, 16, 32, 64)


def split_unsolved_facts(goal: Goal) -> Iterator[Move]:
    """A premise such as x != 0, x*y > 0 or x^2 < 2 gives bounds once one sign is fixed."""
    context = goal.context
    for name in sorted(goal.term.names):
        for fact in bounds_on(context, name).unsolved:
            bases = [base for base, _ in factor(fact.term).factors]
            if len(bases) == 1 and (quadratic := as_quadratic(bases[0], name)):
                u, a, b, _ = quadratic
                bases = [a * u * 2 + b]
            elif len(bases) == 1 and fact.operator != "!=":
                continue
            for base in sorted(bases, key=lambda base: base.size):
                if not context.sign(base) and not context.implies(Fact(base, "=")):
                    yield by_cases(goal, three_signs(base))
                    return


def open_a_bound(goal: Goal) -> Iterator[Move]:
    """Treat equality in a weak premise apart, so that the rest may divide by it."""
    context = goal.context
    for fact in context.facts:
        weak = fact.operator == ">=" and fact.term.names <= goal.term.names
        if weak and not context.sign(fact.term) and len(goal.term.names) > 1:
            yield by_cases(goal, [Fact(fact.term, "="), Fact(fact.term, ">")])
            return


def small_integers(goal: Goal) -> Iterator[Move]:
    """Try the first values of an integer one by one, if the goal fails between them."""
    context = goal.context
    for name in sorted(goal.term.names & context.integers):
        if any(usable_segments(goal, name)):
            continue
        n = variable(name)
        low, high = context.range(n).rational_ends()
        if low is not None and high is not None and high - low <= _MAX_ENUMERATED:
            values = range(math.ceil(low), math.floor(high) + 1)
            yield by_cases(goal, [compare(n, "=", value) for value in values])
        elif is_elementary(goal.term, name):
            starts = [
                b.value for b in bounds_on(context, name).lower if is_integer(context, b.value)
            ]
            start = starts[0] if starts else as_term(0 if low is None else math.ceil(low))
            yield from _peeled(goal, name, start)


def _peeled(goal: Goal, name: str, start: Term) -> Iterator[Move]:
    n = variable(name)
    for count in _PEELED:
        rest = compare(n, ">=", start + count)
        if any(usable_segments(Goal(goal.context.assume(rest), goal.fact), name)):
            cases = [*(compare(n, "=", start + i) for i in range(count)), rest]
            below = compare(n, "<", start)
            yield by_cases(
                goal, cases if goal.context.implies(below.negated()) else [below, *cases]
            )
            return

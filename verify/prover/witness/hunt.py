"""Looking for points: one that meets the givens, a counterexample, or an undefined one."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, product

from verify.exact.balls import endpoints
from verify.language.tree import number
from verify.prover import smt
from verify.prover.algebra.terms import Kind
from verify.prover.context import Context
from verify.prover.proof import Goal
from verify.prover.statement import Statement
from verify.prover.witness.judge import Finding, Status, judge
from verify.prover.witness.oracle import AlgebraOracle

_SIMPLE = tuple(map(Fraction, ("1", "0", "1/2", "2", "-1", "1/4", "3", "4", "10", "1/10")))


class Hunt:
    """Floats and models may propose a point; only `judge` says what happens there."""

    def __init__(self, statement: Statement, context: Context) -> None:
        self.statement = statement
        self.oracle = AlgebraOracle(context)
        self.inhabited = False  # Whether some point is known to meet the givens.
        self.counterexample: Finding | None = None
        self.undefined: Finding | None = None
        self.unsure = ""  # Why the goal could not be evaluated, if it could not.

    def run(self, effort: int, guide: Goal | None = None) -> None:
        """Search harder as `effort` grows from 0. A point that breaks `guide` is promising."""
        for values in self._simple() if guide is None else self._guided(guide):
            point = {}
            for v in self.statement.variables:
                value = values.get(v.name, Fraction(1))
                point[v.name] = number(round(value) if v.integer else value)
            finding = judge(self.statement, point, self.oracle)
            if finding.status is Status.UNDEFINED:
                self.undefined = finding
                return
            self.inhabited |= finding.status is not Status.OUTSIDE
            self.unsure = finding.reason or self.unsure
            if finding.status is Status.FAILS:
                self.counterexample = self.counterexample or finding

    def _simple(self) -> Iterator[dict[str, Fraction]]:
        names = [v.name for v in self.statement.variables]
        for values in islice(product(_SIMPLE, repeat=len(names)), 200):
            yield dict(zip(names, values, strict=True))

    def _guided(self, guide: Goal) -> Iterator[dict[str, Fraction]]:
        context = guide.context
        for facts in ((*context.facts, guide.fact.negated()), context.facts):
            if model := smt.solve(context, [(fact,) for fact in facts], 500, True).model:
                yield {a.name: value for a, value in model.items() if a.kind is Kind.VARIABLE}
        for point in context.samples(guide.term.names):
            ends = {name: endpoints(value) for name, value in point.values.items()}
            yield {name: end[0].limit_denominator(10**6) for name, end in ends.items() if end}

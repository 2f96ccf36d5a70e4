"""Exact zeros, series and limits for the evaluator, by way of the normal form."""

from verify.language import tree
from verify.language.printer import text
from verify.language.tree import Expr
from verify.prover.algebra.factoring import is_zero
from verify.prover.algebra.numeric import Point
from verify.prover.algebra.terms import Term, TooLarge
from verify.prover.context import Context
from verify.prover.doubt import Doubt
from verify.prover.translate import Translator
from verify.prover.witness.evaluate import Unsure, Value

_WORK = 5_000


class AlgebraOracle:
    def __init__(self, context: Context) -> None:
        self.context = context.only((), frozenset())

    def is_zero(self, expr: Expr) -> bool:
        return is_zero(self._term(expr))

    def value(self, expr: tree.Sum | tree.Limit) -> Value:
        term = self._term(expr)
        return Point({})(term) if term.rational is None else term.rational

    def _term(self, expr: Expr) -> Term:
        try:
            with self.context.session.allow(_WORK):
                return Translator(self.context).term(expr)
        except (Doubt, TooLarge):
            pass
        raise Unsure(f"{text(expr)} was not evaluated")

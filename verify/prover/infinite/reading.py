"""Series and limits from the syntax tree to terms."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verify.language import tree
from verify.prover.algebra.facts import FALSE
from verify.prover.algebra.terms import Term
from verify.prover.doubt import Doubt
from verify.prover.infinite.series import sum_series
from verify.prover.proof import Goal, Proof

if TYPE_CHECKING:
    from verify.prover.translate import Translator


def read_infinite(translator: Translator, node: tree.Sum | tree.Limit) -> Term:
    if isinstance(node, tree.Sum):
        start = translator.integer(node.start, node)
        body, index = translator.body(node, start, None)
        if result := sum_series(translator.context, body, index, start):
            translator.notes.append(Proof(None, [node, " = ", result.value], [result.proof]))
            return result.value
    raise Doubt(node, "it converges", Goal(translator.context, FALSE))

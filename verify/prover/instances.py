"""Using a lemma: its premises are proved here, and then its conclusions are known."""

from collections.abc import Callable
from dataclasses import replace

from verify.errors import Place
from verify.language import tree
from verify.language.printer import relation_text
from verify.language.tree import Expr, Relation
from verify.prover.proof import Proof
from verify.prover.sequences.knowledge import Universal
from verify.prover.statement import Lemma
from verify.prover.translate import Translator

# Proves a relation and adds it to what the translator knows.
Establish = Callable[[Translator, Relation], Proof | None]


class StepFailed(Exception):
    def __init__(self, reason: str, place: Place, unproved: Relation | None = None) -> None:
        super().__init__(reason)
        self.place = place
        self.unproved = unproved  # What the claim's givens should have implied.


def use_lemma(translator: Translator, lemma: Lemma, establish: Establish) -> Proof:
    inside, over = translator, None
    stated = [replace(c, span=c.span or lemma.span) for c in lemma.conclusions]
    if lemma.span:
        inside, over, _ = translator.within(lemma.span, *_parts(lemma))
        lemma = _renamed(lemma, {lemma.span.index: tree.Name(over[0])})
    parts = _meet_premises(inside, lemma, establish)
    trusting = replace(inside, trusted=True)
    for conclusion in lemma.conclusions:
        if over:
            translator.assume(Universal(trusting.fact(conclusion), *over))
        else:
            trusting.assume(trusting.read(conclusion)[1])
            translator.context, translator.universals = trusting.context, trusting.universals
    return Proof(None, [f"by {lemma.name}", *(p for c in stated for p in (", ", c))], parts)


def _meet_premises(translator: Translator, lemma: Lemma, establish: Establish) -> list[Proof]:
    for value in lemma.integers:
        translator.integer(value, value)
    for value in lemma.reals:
        translator.term(value)
    parts = []
    for premise in lemma.premises:
        if not (proof := establish(translator, premise)):
            reason = f"{lemma.name} needs {relation_text(premise)}, which was not proved"
            raise StepFailed(reason, lemma.place)
        parts.append(proof)
    for span, written, integer in lemma.sequences:
        inside, _, (item,) = translator.within(span, written)
        if integer:
            inside.integer(item, item)
        else:
            inside.term(item)
    return parts


def _parts(lemma: Lemma) -> list[Expr]:
    """Everything else in an instance is built from these."""
    families = (tree.Limit(item, span.index) for span, item, _ in lemma.sequences)  # As binders.
    return [*lemma.integers, *lemma.reals, *families]


def _renamed(lemma: Lemma, names: dict[str, Expr]) -> Lemma:
    sequences = []
    for span, item, integer in lemma.sequences:
        each = tree.substitute_relation(Relation("=", item, item, span=span), names)
        sequences.append((each.span or span, each.left, integer))
    return replace(
        lemma,
        integers=tuple(tree.substitute(value, names) for value in lemma.integers),
        reals=tuple(tree.substitute(value, names) for value in lemma.reals),
        premises=tuple(tree.substitute_relation(r, names) for r in lemma.premises),
        conclusions=tuple(tree.substitute_relation(r, names) for r in lemma.conclusions),
        sequences=tuple(sequences),
    )

"""The lines between a claim's givens and its goal. Each is checked before it adds a fact."""

from verify.errors import Place
from verify.language.printer import relation_text
from verify.prover.doubt import Doubt
from verify.prover.proof import Proof
from verify.prover.statement import Lemma
from verify.prover.translate import Translator


class StepFailed(Exception):
    def __init__(self, reason: str, place: Place) -> None:
        super().__init__(reason)
        self.place = place


def apply_step(translator: Translator, lemma: Lemma) -> Proof:
    """Prove the premises of an instance, then add its conclusions to the translator's context."""
    try:
        for value in lemma.integers:
            translator.integer(value, value)
        for value in lemma.reals:
            translator.term(value)
        parts = []
        for premise in lemma.premises:
            fact = translator.fact(premise)
            if not (proof := translator.context.prove(fact)):
                reason = f"{lemma.name} needs {relation_text(premise)}, which was not proved"
                raise StepFailed(reason, lemma.place)
            translator.context = translator.context.assume(fact)
            parts.append(proof)
        trusting = Translator(translator.context, trusted=True)
        for conclusion in lemma.conclusions:
            trusting.assume(trusting.fact(conclusion))
    except Doubt as doubt:
        raise StepFailed(f"in this instance of {lemma.name}, {doubt}", lemma.place) from None
    translator.context = trusting.context
    stated = [piece for conclusion in lemma.conclusions for piece in (", ", conclusion)]
    return Proof(None, [f"by {lemma.name}", *stated], parts)

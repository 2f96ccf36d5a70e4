"""`vote` and `law`, as the API and the commands call them."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from os import PathLike
from typing import Any, TypeVar

from verify.errors import InputError
from verify.exact.number import Number
from verify.learning import measures
from verify.learning.chances import Chance
from verify.learning.information import entropy
from verify.learning.information.shannon import nonnegative
from verify.learning.measures import probability
from verify.learning.results import LawResult, VoteResult
from verify.learning.solution import Solution
from verify.learning.values import Exact, one_of, stability, weight_list, whole_number
from verify.learning.vote_rule import TIE_RULES, VoteRule
from verify.learning.voting.laws import exact_vote_law, vote_law

Value = TypeVar("Value")


def vote(
    weights: Iterable[Exact], k: int, eta: Exact, *, ties: str = "first", exact: bool = False
) -> VoteResult:
    """The law of A_G when G outputs 0, 1, ... with probabilities in proportion to `weights`.

    A_G runs G `k` times and outputs the most frequent result if its count is at least
    `eta * k / 2`. `ties` is "first", "uniform" or "lowest". `exact` demands a fraction for every
    probability, and prints it in full. A job that is too large raises LimitError.
    """
    parts = _argument("weights", weight_list, weights)
    rule = VoteRule(
        _argument("k", whole_number, k, 1),
        _argument("eta", stability, eta),
        _argument("ties", one_of, ties, TIE_RULES),
    )
    total = sum(parts)
    learner_law = {str(index): part / total for index, part in enumerate(parts)}
    voted = (exact_vote_law if exact else vote_law)(learner_law, rule)
    fields = _of_learner(learner_law) | _of_vote(learner_law, voted, rule)
    return VoteResult(**fields, _in_full=exact)


def law(
    model: str | PathLike[str] | Mapping[str, Any],
    *,
    exact: bool = False,
    epsilon: Exact | None = None,
) -> LawResult:
    """The laws of G and A_G for a model: the path of a TOML file, or a dict of the same shape.

    `exact` is as for `vote`. `epsilon` replaces the model's bound on the loss in the confidence.
    Laws that are too large raise LimitError. If only the information is, it is bounded, and the
    result's `limit` says why.
    """
    from verify.learning.model_reader import read_model  # pydantic is slow to load.

    checked = read_model(model)
    below = checked.epsilon if epsilon is None else _argument("epsilon", stability, epsilon)
    solution = Solution(checked, exact)
    learner_law = solution.learner_law
    loss = {output: checked.loss(output) for output in learner_law}
    fields = _of_learner(learner_law)
    fields["loss"] = _column(loss)
    if below is not None:
        fields["learner_confidence"] = probability(measures.confidence(learner_law, loss, below))
    if rule := checked.vote:
        voted = solution.vote_law(rule)
        fields |= _of_vote(learner_law, voted, rule)
        fields["information"], fields["limit"] = solution.information(rule, voted)
        if below is not None:
            fields["confidence"] = probability(measures.confidence(voted, loss, below))
    return LawResult(**fields, _model=checked, _epsilon=below, _in_full=exact)


def _of_learner(law: Mapping[str, Chance]) -> dict[str, Any]:
    frequent, chance = measures.most_frequent(law)
    return {"learner_law": _column(law), "frequent": frequent, "stability": probability(chance)}


def _of_vote(
    learner_law: Mapping[str, Chance], law: Mapping[str, Chance], rule: VoteRule
) -> dict[str, Any]:
    split = measures.entropy_split(learner_law, law, rule)
    return {
        "law": _column(law),
        "entropy": entropy(law),
        "entropy_split": {
            name: Number.of(bits) if isinstance(bits, Fraction) else nonnegative(bits)
            for name, bits in split.items()
        },
        "printed_bound": measures.printed_bound(rule),
        "repaired_bound": measures.repaired_bound(rule),
        "warnings": tuple(measures.failed_premises(measures.most_frequent(learner_law)[1], rule)),
        "_rule": rule,
    }


def _argument(name: str, read: Callable[..., Value], *arguments: object) -> Value:
    try:
        return read(*arguments)
    except ValueError as error:
        raise InputError(f"{name}: {error}") from None


def _column(law: Mapping[str, Chance]) -> dict[str, Number]:
    return {output: probability(chance) for output, chance in law.items()}

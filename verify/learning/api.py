"""`vote` and `law`, as the API and the commands call them."""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from os import PathLike
from typing import Any, TypeVar

from verify.errors import InputError, LimitError
from verify.exact.number import Number
from verify.learning.count_vectors import enumerate_vote
from verify.learning.information import entropy, information
from verify.learning.learners import Law
from verify.learning.results import LawResult, VoteResult
from verify.learning.samples import conditional_laws, mixture
from verify.learning.values import Exact, one_of, stability, weight_list, whole_number
from verify.learning.vote_rule import TIE_RULES, VoteRule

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
    vote_law = enumerate_vote(learner_law, rule).law
    return VoteResult(_numbers(vote_law), entropy(vote_law), _numbers(learner_law), rule, exact)


def law(model: str | PathLike[str] | Mapping[str, Any], *, exact: bool = False) -> LawResult:
    """The laws of G and A_G for a model: the path of a TOML file, or a dict of the same shape.

    `exact` is as for `vote`. Laws that are too large raise LimitError. If only the information
    is, it is enclosed by 0 and the entropy, and the result's `limit` says why.
    """
    from verify.learning.model_reader import read_model  # pydantic is slow to load.

    checked = read_model(model)
    conditionals = conditional_laws(checked)
    learner_law = mixture(conditionals)
    loss = _numbers({output: checked.loss(output) for output in learner_law})
    if checked.vote is None:
        return LawResult(_numbers(learner_law), loss, None, None, None, None, checked, exact)
    outcomes = enumerate_vote(learner_law, checked.vote)
    vote_entropy = entropy(outcomes.law)
    try:
        mutual, limit = information(conditionals, checked.vote, outcomes), None
    except LimitError as error:
        mutual, limit = Number(None, Decimal(0), vote_entropy.hi), error.cause
    vote_law = _numbers(outcomes.law)
    return LawResult(
        _numbers(learner_law), loss, vote_law, vote_entropy, mutual, limit, checked, exact
    )


def _argument(name: str, read: Callable[..., Value], *arguments: object) -> Value:
    try:
        return read(*arguments)
    except ValueError as error:
        raise InputError(f"{name}: {error}") from None


def _numbers(values: Law) -> dict[str, Number]:
    return {output: Number.of(value) for output, value in values.items()}

"""The results of `vote` and `law` as JSON."""

from verify.learning.results import Column, LawResult, VoteResult
from verify.report.json_output import Json, number_json


def vote_json(result: VoteResult) -> Json:
    return {"law": _column(result.law), "entropy": number_json(result.entropy)}


def law_json(result: LawResult) -> Json:
    body: Json = {"learner_law": _column(result.learner_law), "loss": _column(result.loss)}
    if result.law and result.entropy and result.information:
        body["law"] = _column(result.law)
        body["entropy"] = number_json(result.entropy)
        body["information"] = number_json(result.information)
    if result.limit:
        body["limit"] = result.limit
    return body


def _column(column: Column) -> Json:
    return {output: number_json(number) for output, number in column.items()}

"""The results of `vote` and `law` as JSON."""

from collections.abc import Mapping
from dataclasses import fields

from verify.exact.number import Number
from verify.learning.results import LawResult, VoteResult
from verify.report.json_output import Json, number_json


def laws_json(result: VoteResult | LawResult) -> Json:
    """A key for each public attribute that has a value."""
    values = {field.name: getattr(result, field.name) for field in fields(result)}
    return {key: _json(v) for key, v in values.items() if key[0] != "_" and v is not None}


def _json(value: object) -> object:
    if isinstance(value, Mapping):
        return {key: _json(item) for key, item in value.items()}
    return number_json(value) if isinstance(value, Number) else value

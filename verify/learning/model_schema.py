"""The keys of a model file, and what is said when one is wrong."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from os import PathLike, fspath
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, PlainValidator, ValidationError

from verify.errors import near_match
from verify.learning.learners.base import Learner
from verify.learning.learners.standard import MACHINES
from verify.learning.values import brief, one_of, rational, stability, weight_list, whole_number
from verify.learning.vote_rule import TIE_RULES

KeyPath = tuple[str, ...]

_UNKNOWN_KEY = ("extra_forbidden", "invalid_key")


def _bit_string(value: object) -> str:
    if not isinstance(value, str) or not value or value.strip("01"):
        raise ValueError(f'{brief(value)} is not a bit string in quotes, such as "011"')
    return value


def _bit_strings(values: object) -> tuple[str, ...]:
    if not isinstance(values, list | tuple) or not values:
        raise ValueError('it must be a list of one or more bit strings, such as ["01", "11"]')
    rows = tuple(map(_bit_string, values))
    for row in rows:
        if len(row) != len(rows[0]):
            raise ValueError(f"{brief(row)} and {brief(rows[0])} differ in length")
    return rows


def _class_source(value: object) -> str:
    if not isinstance(value, str | PathLike):
        raise ValueError('it must be a family or a path in quotes, such as "thresholds(3)"')
    return str(fspath(value))


def _learner(value: object) -> str | Learner:
    if isinstance(value, type) and issubclass(value, Learner):
        raise ValueError(f"give an instance, {value.__name__}(), not the class")
    if not isinstance(value, str | Learner) and hasattr(value, "step"):
        raise ValueError("a learner of your own must derive from verify.Learner")
    return value if isinstance(value, Learner) else one_of(value, MACHINES)


def _loss(value: object) -> Fraction:
    loss = rational(value)
    if not 0 <= loss <= 1:
        raise ValueError(f"it must be from 0 to 1, not {brief(loss)}")
    return loss


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class DistributionTable(_Table):
    target: Annotated[str, PlainValidator(_bit_string)]
    weights: Annotated[tuple[Fraction, ...], PlainValidator(weight_list)]


class LearnerTable(_Table):
    name: Annotated[Any, PlainValidator(_learner)]
    n: Annotated[int | None, PlainValidator(lambda value: whole_number(value, 0))] = None
    block: Annotated[int | None, PlainValidator(lambda value: whole_number(value, 1))] = None
    budget: Annotated[int | None, PlainValidator(lambda value: whole_number(value, 0))] = None
    epsilon: Annotated[Fraction | None, PlainValidator(stability)] = None


class PacTable(_Table):
    epsilon: Annotated[Fraction, PlainValidator(_loss)]


class VoteTable(_Table):
    k: Annotated[int, PlainValidator(lambda value: whole_number(value, 1))]
    eta: Annotated[Fraction | None, PlainValidator(stability)] = None
    ties: Annotated[str, PlainValidator(lambda value: one_of(value, TIE_RULES))] = "first"


class ModelFile(_Table):
    source: Annotated[str | None, PlainValidator(_class_source)] = Field(None, alias="class")
    hypotheses: Annotated[tuple[str, ...] | None, PlainValidator(_bit_strings)] = None
    distribution: DistributionTable
    learner: LearnerTable
    vote: VoteTable | None = None
    pac: PacTable | None = None


_TABLES: dict[KeyPath, type[_Table]] = {
    (): ModelFile,
    ("distribution",): DistributionTable,
    ("learner",): LearnerTable,
    ("vote",): VoteTable,
    ("pac",): PacTable,
}
_KEYS = {
    path: [field.alias or name for name, field in table.model_fields.items()]
    for path, table in _TABLES.items()
}


def explain(error: ValidationError) -> tuple[KeyPath, str]:
    """The key and the cause of the fault that best explains the others."""
    fault: Mapping[str, Any] = min(error.errors(), key=_rank)
    path = tuple(map(str, fault["loc"]))
    key, table = path[-1], path[:-1]
    if fault["type"] in _UNKNOWN_KEY:
        return path, f"unknown key {brief(key)} {_where(table)}{_hint(key, _KEYS[table])}"
    if fault["type"] == "missing":
        what = f"the table [{key}]" if path in _TABLES else f"the key '{key}' {_where(table)}"
        return path, f"{what} is missing"
    if fault["type"] == "value_error":
        return path, f"{'.'.join(path)}: {fault['ctx']['error']}"
    return path, f"'{key}' must be a table, written [{key}]"


def _rank(fault: Mapping[str, Any]) -> int:
    # A wrong learner makes its keys look unknown, and a misspelt key makes one look missing.
    if fault["loc"] == ("learner", "name") and fault["type"] == "value_error":
        return 0
    return 1 if fault["type"] in _UNKNOWN_KEY else 2


def _where(table: KeyPath) -> str:
    return f"in [{table[0]}]" if table else "at the top level"


def _hint(key: str, known: Collection[str]) -> str:
    if homes := [_where(table) for table, keys in _KEYS.items() if key in keys]:
        return f"; it belongs {' or '.join(homes)}"
    return near_match(key, known) or f"; the keys are {', '.join(known)}"

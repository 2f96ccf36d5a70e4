"""What a proof file states, whatever syntax it was read from."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from verify.errors import Place
from verify.language.tree import Expr, Relation

VERDICTS = ("proved", "refuted", "undefined", "vacuous", "checked", "assumed", "broken", "unknown")


@dataclass(frozen=True)
class Variable:
    name: str
    integer: bool


@dataclass(frozen=True)
class Use:
    """An instance of another claim. Its variables that are not listed keep their names."""

    claim: str
    values: tuple[tuple[str, Expr], ...]
    place: Place


@dataclass(frozen=True)
class Claim:
    id: str
    title: str
    place: Place
    assumed: bool
    variables: tuple[Variable, ...]
    givens: tuple[Relation, ...]
    steps: tuple[Use, ...]
    links: tuple[Relation, ...]
    expected: str
    meanings: Mapping[str, Expr] = field(compare=False)  # Of its variables and `let` names.

    @property
    def uses(self) -> tuple[Use, ...]:
        return tuple(step for step in self.steps if isinstance(step, Use))


@dataclass(frozen=True)
class Definition:
    name: str
    parameters: tuple[str, ...]
    body: Expr
    place: Place

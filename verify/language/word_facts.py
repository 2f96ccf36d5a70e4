"""What the vocabulary states about one use of a word, as relations."""

from collections.abc import Iterable, Mapping
from typing import Any

from verify.language.draft import links_of
from verify.language.lines import Line, parse
from verify.language.scope import Scope
from verify.language.tree import Apply, Expr, Relation, meant
from verify.language.vocabulary import WORDS


def stated(chains: Iterable[str], names: Mapping[str, Expr]) -> tuple[Relation, ...]:
    relations: list[Relation] = []
    for chain in chains:
        line = Line(f"given {chain}", "vocabulary", 1)
        parts: list[Any] = parse(line).children
        relations += links_of(parts[0].children, parts[1], Scope(line, names=dict(names)))
    return tuple(relations)


def names_in(use: Apply) -> dict[str, Expr]:
    """What the parameters of a word, and `it`, stand for."""
    parameters = (name for name, _ in WORDS[use.name].parameters)
    return {**dict(zip(parameters, use.arguments, strict=False)), "it": use}


def law_behind(law_or_vote: Expr) -> Expr:
    """As it was written, so that it prints under its own name."""
    inner = meant(law_or_vote)
    return inner.arguments[0] if isinstance(inner, Apply) and inner.name == "vote" else law_or_vote

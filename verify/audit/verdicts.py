"""The one place where a claim's verdict is decided."""

from collections.abc import Mapping, Sequence

from verify.audit.plan import Task
from verify.audit.results import ClaimResult, LinkResult
from verify.errors import Place
from verify.language.printer import relation_text
from verify.language.tree import Relation
from verify.prover.statement import Outcome

# A claim takes the first of these that one of its links has.
_RANKS = ("undefined", "refuted", "vacuous", "unknown", "assumed", "proved")
_UNUSABLE = ("refuted", "undefined", "unknown", "broken")


def broken_by(task: Task, results: Mapping[str, ClaimResult]) -> ClaimResult | None:
    for use in task.claim.uses:
        if (verdict := results[use.claim].verdict) in _UNUSABLE:
            reason = f"it uses {use.claim}, which is {verdict}"
            return _result(task, Outcome("broken", reason), use.place, (), 0.0)
    return None


def verdict_of(task: Task, outcomes: Sequence[Outcome], seconds: float) -> ClaimResult:
    claim = task.claim
    if claim.assumed:
        outcomes = [Outcome("assumed") if o.verdict in _RANKS[3:] else o for o in outcomes]
    links = tuple(map(_link, claim.links, outcomes))
    worst = min(range(len(links)), key=lambda position: _RANKS.index(links[position].verdict))
    outcome = outcomes[worst]
    at_fault = outcome.verdict in _UNUSABLE
    place = (outcome.place or claim.links[worst].place) if at_fault else None
    return _result(task, outcome, place or claim.place, links, seconds)


def _link(relation: Relation, outcome: Outcome) -> LinkResult:
    line = relation.place.line if relation.place else 0
    return LinkResult(relation_text(relation), line, outcome.verdict, outcome.witness, outcome)


def _result(
    task: Task, outcome: Outcome, place: Place, links: tuple[LinkResult, ...], seconds: float
) -> ClaimResult:
    return ClaimResult(
        id=task.claim.id,
        title=task.claim.title,
        file=place.file,
        line=place.line,
        verdict=outcome.verdict,
        expected=task.claim.expected,
        witness=outcome.witness,
        assumes=task.assumes,
        seconds=seconds,
        reason=outcome.reason,
        links=links,
        _claim=task.claim,
    )

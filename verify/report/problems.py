"""Whatever fails a run, in the one shape that CI systems show."""

from collections.abc import Iterator
from dataclasses import dataclass

from verify.audit.history.changes import Comparison
from verify.audit.results import ClaimResult
from verify.display import plain
from verify.errors import LittlestoneError, Place
from verify.report.changes import difference, objection


@dataclass(frozen=True)
class Problem:
    name: str
    place: Place | None
    message: str
    details: tuple[str, ...] = ()

    def __str__(self) -> str:
        head = f"{self.place or 'littlestone'}: error: {self.message}"
        return "\n".join(map(plain, (head, *self.details)))


def of_claim(claim: ClaimResult) -> Problem | None:
    if claim.ok:
        return None
    return Problem(claim.id, claim._place(), claim._complaint(), tuple(claim._details()))


def of_comparison(comparison: Comparison | None) -> Iterator[Problem]:
    if comparison is None:
        return
    for change in (change for change in comparison.changes if not change.allowed):
        name, message = f"{change.kind} {change.id}", objection(change, comparison.revision)
        yield Problem(name.strip(), change.place, message, tuple(difference(change)))


def of_error(error: LittlestoneError) -> Problem:
    return Problem("bad input" if error.exit_code == 2 else "the run", error.place, error.cause)

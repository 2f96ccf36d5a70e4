"""What happened to each link in one case, and in many. No verdict is decided here."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto

from verify.errors import Place


class Status(Enum):
    OUTSIDE = auto()  # A given is false.
    HOLDS = auto()
    FAILS = auto()
    UNDEFINED = auto()
    UNDECIDED = auto()


@dataclass(frozen=True)
class Finding:
    status: Status
    reason: str = ""
    place: Place | None = None
    sides: tuple[str, str] | None = None
    case: dict[str, str] = field(default_factory=dict)
    within: dict[str, str] = field(default_factory=dict)  # An index, or variables with no set.
    position: tuple[int, ...] = ()  # Smaller cases have smaller positions.
    inside: bool = False  # Whether the givens are known to hold, if the status leaves that open.

    @property
    def witness(self) -> dict[str, str]:
        return self.case | self.within


OUTSIDE = Finding(Status.OUTSIDE)
HOLDS = Finding(Status.HOLDS, inside=True)


@dataclass
class Tally:
    """Of one link. `unfinished` says why some cases were not reached, if any were not."""

    passed: int = 0
    inhabited: bool = False
    first: dict[Status, Finding] = field(default_factory=dict)  # Of each status that is no pass.
    unfinished: str = ""

    @property
    def fault(self) -> Finding | None:
        return self.first.get(Status.UNDEFINED) or self.first.get(Status.FAILS)

    @property
    def decided(self) -> bool:
        return not self.unfinished and Status.UNDECIDED not in self.first


def merged(tallies: Iterable[Tally]) -> Tally:
    """The same however the cases were shared out."""
    whole = Tally()
    for tally in tallies:
        whole.passed += tally.passed
        whole.inhabited |= tally.inhabited
        whole.unfinished = whole.unfinished or tally.unfinished
        for status, finding in tally.first.items():
            rivals = (whole.first.get(status, finding), finding)
            whole.first[status] = min(rivals, key=lambda found: found.position)
    return whole

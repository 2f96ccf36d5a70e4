"""The jobs that one claim needs, stage by stage. The jobs of a stage may run side by side."""

import time
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias, TypeVar

from verify import workers
from verify.audit.finite.findings import Tally, merged
from verify.audit.plan import Task
from verify.audit.verdicts import Evidence, is_worded
from verify.prover.decide import decide
from verify.prover.statement import Outcome, Statement

_MAX_SHARDS = 8
_FIRST_POOL, _LAST_POOL = 60, 600
# Shares of a claim's time.
_FOR_TESTS, _FOR_A_POOL = 0.7, 0.15
# A link that a case refutes still goes to the prover, in case the two disagree.
_SECOND_OPINION_SECONDS = 2.0


@dataclass(frozen=True)
class Job:
    """It stands for `function(*arguments, seconds)`, and watches the clock itself."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    seconds: float


Found = TypeVar("Found")
# Yields the jobs of each stage, and is sent their results, or a Stopped in place of one.
Stages: TypeAlias = Generator[list[Job], list[Any], Found]


def gather(task: Task, timeout: float) -> Stages[list[Evidence]]:
    """The evidence on each link."""
    claim, worded = task.claim, is_worded(task.claim)
    stated = [Tally() for _ in claim.links]
    pooled = [Tally() for _ in claim.links]
    if claim.domains:
        return [Evidence(tally) for tally in (yield from _stated(task, timeout))]
    deadline = time.monotonic() + timeout
    if claim.tests or (worded and not claim.variables):
        stated = yield from _stated(task, timeout * _FOR_TESTS)
    if worded and not claim.variables and all(tally.decided for tally in stated):
        return [Evidence(tally) for tally in stated]
    has_pool = worded and bool(claim.variables)
    if has_pool and any(not t.fault and (claim.assumed or not t.inhabited) for t in stated):
        pooled = yield from _pooled(task, _FIRST_POOL, timeout * _FOR_A_POOL)
    tried = [merged(pair) for pair in zip(stated, pooled, strict=True)]
    spare = timeout * _FOR_A_POOL if has_pool and not claim.assumed else 0.0
    left = max(deadline - time.monotonic() - spare, timeout * _FOR_A_POOL)
    outcomes = yield from _decided(task, tried, left if worded or claim.tests else timeout)
    if spare and any(
        o.verdict == "unknown" and not t.fault for o, t in zip(outcomes, tried, strict=True)
    ):
        more = yield from _pooled(task, _LAST_POOL, spare)
        pooled = [new if new.fault else old for old, new in zip(pooled, more, strict=True)]
        if more[0].inhabited and not tried[0].inhabited and time.monotonic() < deadline:
            outcomes = yield from _decided(task, more, deadline - time.monotonic())
    return list(map(Evidence, stated, pooled, outcomes))


def _stated(task: Task, seconds: float) -> Stages[list[Tally]]:
    from verify.audit.finite.scan import scan_shard  # Loaded once, here, for every worker.

    count = min(workers.core_count(), _MAX_SHARDS) if task.claim.variables else 1
    shards = yield [Job(scan_shard, (task, index, count), seconds) for index in range(count)]
    return list(map(merged, zip(*(_tallies(task, shard) for shard in shards), strict=True)))


def _pooled(task: Task, most: int, seconds: float) -> Stages[list[Tally]]:
    from verify.audit.finite.scan import scan_pool

    (found,) = yield [Job(scan_pool, (task.claim, most), seconds)]
    return _tallies(task, found)


def _tallies(task: Task, found: list[Tally] | workers.Stopped) -> list[Tally]:
    if isinstance(found, workers.Stopped):
        return [Tally(unfinished=found.reason) for _ in task.claim.links]
    return found


def _decided(task: Task, tried: Sequence[Tally], seconds: float) -> Stages[list[Outcome]]:
    inhabited = any(tally.inhabited for tally in tried)
    statements = [replace(statement, inhabited=inhabited) for statement in task.statements]
    limits = [_SECOND_OPINION_SECONDS if tally.fault else seconds for tally in tried]
    if task.claim.assumed and inhabited and is_worded(task.claim):
        return [Outcome("unknown")] * len(statements)  # The prover could find no fault.
    (found,) = yield [Job(decide_links, (statements, limits, not task.claim.assumed), seconds)]
    if isinstance(found, workers.Stopped):
        return [Outcome("unknown", found.reason)] * len(statements)
    outcomes: list[Outcome] = found
    return outcomes


def decide_links(
    statements: Sequence[Statement], limits: Sequence[float], attempt_proof: bool, timeout: float
) -> list[Outcome]:
    """Each link gets a share of the time first, so that a hard one cannot hide a false one."""
    deadline = time.monotonic() + timeout
    outcomes: dict[int, Outcome] = {}
    undecided = list(range(len(statements)))
    for _ in range(2):
        for done, position in enumerate(undecided):
            share = min((deadline - time.monotonic()) / (len(undecided) - done), limits[position])
            if position not in outcomes or share > timeout / len(statements):
                statement = statements[position]
                outcomes[position] = decide(statement, share, attempt_proof=attempt_proof)
        undecided = [position for position, outcome in outcomes.items() if outcome.timed_out]
    return list(outcomes.values())

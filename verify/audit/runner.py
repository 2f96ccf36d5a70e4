"""Deciding the claims of a run, each in a process of its own."""

import signal
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager

from verify import workers
from verify.audit.plan import Task
from verify.audit.results import ClaimResult
from verify.audit.verdicts import broken_by, verdict_of
from verify.prover.decide import decide
from verify.prover.statement import Outcome

# The prover watches the clock itself, so as to say where it stuck; the kill comes after this.
_GRACE_SECONDS = 1.0

Progress = Callable[[int, int, Sequence[str]], None]


def run_tasks(tasks: Sequence[Task], timeout: float, progress: Progress) -> list[ClaimResult]:
    results: dict[str, ClaimResult] = {}
    waiting = list(tasks)
    running: dict[Future[list[Outcome]], tuple[Task, float]] = {}
    try:
        while waiting or running:
            task = next((t for t in waiting if all(u.claim in results for u in t.claim.uses)), None)
            if task is not None and len(running) < workers.core_count():
                waiting.remove(task)
                if broken := broken_by(task, results):
                    results[task.claim.id] = broken
                else:
                    seconds = timeout + _GRACE_SECONDS
                    with _interrupts_held():
                        future = workers.start(decide_links, task, timeout, seconds=seconds)
                        running[future] = (task, time.monotonic())
                continue
            progress(len(results), len(tasks), [task.claim.id for task, _ in running.values()])
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                task, started = running.pop(future)
                outcomes = workers.finish(future)
                if isinstance(outcomes, workers.Stopped):
                    outcomes = [Outcome("unknown", outcomes.reason)] * len(task.statements)
                seconds = time.monotonic() - started
                results[task.claim.id] = verdict_of(task, outcomes, seconds)
    finally:
        for future in running:
            future.cancel()
    return [results[task.claim.id] for task in tasks]


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Ctrl-C must not strike a worker that is only half started, or one that is not yet listed."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def decide_links(task: Task, timeout: float) -> list[Outcome]:
    """Each link gets a share of the time first, so that a hard one cannot hide a false one."""
    deadline = time.monotonic() + timeout
    outcomes: dict[int, Outcome] = {}
    undecided = list(range(len(task.statements)))
    for _ in range(2):
        for done, position in enumerate(undecided):
            share = (deadline - time.monotonic()) / (len(undecided) - done)
            if position not in outcomes or share > timeout / len(task.statements):
                statement = task.statements[position]
                outcomes[position] = decide(statement, share, attempt_proof=not task.claim.assumed)
        undecided = [position for position, outcome in outcomes.items() if outcome.timed_out]
    return list(outcomes.values())

"""Running the jobs of a run's claims, each in a process of its own."""

import signal
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from typing import Any

from verify import workers
from verify.audit.plan import Task
from verify.audit.results import ClaimResult
from verify.audit.stages import Job, gather
from verify.audit.verdicts import broken_by, verdict_of

# A job watches the clock itself, so as to say how far it got; the kill comes after this.
_GRACE_SECONDS = 1.0

Progress = Callable[[int, int, Sequence[str]], None]


class _Underway:
    """A claim, with the jobs of its present stage and the results that are in."""

    def __init__(self, task: Task, timeout: float) -> None:
        self.task, self.started = task, time.monotonic()
        self.stages = gather(task, timeout)
        self.jobs: list[Job] = next(self.stages)
        self.done: dict[int, Any] = {}

    def advance(self) -> ClaimResult | None:
        """Go on to the next stage, unless that was the last."""
        found, self.done = [self.done[index] for index in range(len(self.jobs))], {}
        try:
            self.jobs = self.stages.send(found)
        except StopIteration as end:
            return verdict_of(self.task, end.value, time.monotonic() - self.started)
        return None

    def queued(self) -> list[tuple["_Underway", int]]:
        return [(self, index) for index in range(len(self.jobs))]


def run_tasks(tasks: Sequence[Task], timeout: float, progress: Progress) -> list[ClaimResult]:
    results: dict[str, ClaimResult] = {}
    waiting = list(tasks)
    queue: deque[tuple[_Underway, int]] = deque()
    running: dict[Future[Any], tuple[_Underway, int]] = {}
    try:
        while waiting or queue or running:
            task = next((t for t in waiting if all(u.claim in results for u in t.claim.uses)), None)
            if queue and len(running) < workers.core_count():
                claim, index = queue.popleft()
                with _interrupts_held():
                    running[_start(claim.jobs[index])] = (claim, index)
            elif task is not None and len(running) < workers.core_count():
                waiting.remove(task)
                if broken := broken_by(task, results):
                    results[task.claim.id] = broken
                else:
                    queue += _Underway(task, timeout).queued()
            else:
                names = dict.fromkeys(claim.task.claim.id for claim, _ in running.values())
                progress(len(results), len(tasks), list(names))
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    claim, index = running.pop(future)
                    claim.done[index] = workers.finish(future)
                    if len(claim.done) < len(claim.jobs):
                        continue
                    if result := claim.advance():
                        results[result.id] = result
                    else:
                        queue += claim.queued()
    finally:
        for future in running:
            future.cancel()
    return [results[task.claim.id] for task in tasks]


def _start(job: Job) -> Future[Any]:
    seconds = job.seconds + _GRACE_SECONDS
    return workers.start(job.function, *job.arguments, job.seconds, seconds=seconds)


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

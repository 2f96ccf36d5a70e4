"""Running jobs in processes that can be killed, under a time and a memory limit."""

import math
import multiprocessing
import os
import signal
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future, InvalidStateError
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar, cast

from pebble import ProcessExpired, concurrent

Result = TypeVar("Result")

DEFAULT_MEMORY = 900 * 2**20
# Far past any real job, and small enough for every system's timers.
_LONGEST_WAIT = 1e6
_PR_SET_PDEATHSIG = 1


@dataclass(frozen=True)
class Stopped:
    """Stands for the result of a job that did not finish."""

    reason: str


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def start(
    job: Callable[..., Result], *arguments: Any, seconds: float, memory: int = DEFAULT_MEMORY
) -> Future[Result]:
    """Start `job(*arguments)` in a fresh process. Cancelling the future kills it.

    `memory` is what the job may add to the process, in bytes. It is enforced on Linux.
    """
    # A fork inherits the imported solvers, which take longer to load than most jobs run.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    seconds = min(seconds, _LONGEST_WAIT)
    options: dict[str, Any] = {"timeout": seconds, "context": context}
    launch = concurrent.process(**options)(_limited)
    with warnings.catch_warnings():
        # The only other threads wait on pipes or draw progress, and the child uses neither.
        warnings.filterwarnings("ignore", ".*multi-threaded.*fork", DeprecationWarning)
        future = cast("Future[Result]", launch(job, arguments, seconds, memory))
    for name in ("set_result", "set_exception"):
        setattr(future, name, partial(_unless_cancelled, getattr(future, name)))
    return future


def _unless_cancelled(deliver: Callable[[Any], None], outcome: object) -> None:
    """pebble's thread prints a traceback if a worker ends just after its future is cancelled."""
    with suppress(InvalidStateError):
        deliver(outcome)


def finish(future: Future[Result]) -> Result | Stopped:
    """Wait for a job. Its own exceptions are raised again here."""
    try:
        return future.result()
    except TimeoutError:
        return Stopped("the time limit was reached")
    except MemoryError:
        return Stopped("the memory limit was reached")
    except ProcessExpired:
        return Stopped("the worker process died, most likely at the memory limit")
    finally:
        future.cancel()


def run(
    job: Callable[..., Result], *arguments: Any, seconds: float, memory: int = DEFAULT_MEMORY
) -> Result | Stopped:
    return finish(start(job, *arguments, seconds=seconds, memory=memory))


def _limited(
    job: Callable[..., Result], arguments: tuple[Any, ...], seconds: float, memory: int
) -> Result:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A handler written in Python would not run while a solver is busy.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    with limits(seconds, memory):
        return job(*arguments)


@contextmanager
def limits(seconds: float, memory: int = DEFAULT_MEMORY) -> Iterator[None]:
    """On Linux, bound the memory and the CPU time that this process may add within the block."""
    if sys.platform != "linux":
        yield
        return
    import resource

    with open("/proc/self/statm") as statm:
        in_use = int(statm.read().split()[0]) * resource.getpagesize()
    # The CPU limit ends a worker whose parent was killed before it could.
    cpu_seconds = math.ceil(min(seconds, _LONGEST_WAIT)) * core_count() + 5
    wanted = {
        resource.RLIMIT_AS: in_use + memory,
        resource.RLIMIT_CPU: math.ceil(time.process_time()) + cpu_seconds,
        resource.RLIMIT_CORE: 0,
    }
    before = {kind: resource.getrlimit(kind) for kind in wanted}
    for kind, limit in wanted.items():
        hard = before[kind][1]
        soft = limit if hard == resource.RLIM_INFINITY else min(limit, hard)
        resource.setrlimit(kind, (soft, hard))
    try:
        yield
    finally:
        for kind, pair in before.items():
            resource.setrlimit(kind, pair)


def die_with_parent() -> None:
    """On Linux, have this process killed when the thread that started it ends."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)

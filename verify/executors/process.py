"""A process that runs one job after another, and is killed when one takes too long.

It is a new interpreter, not a fork, so it may be started from any thread, and from one of Dask's
daemonic workers. Jobs never share a process, as the precision of balls is global to it.
"""

import os
import pickle
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any

from pebble import ProcessExpired

from verify import workers

# The largest laws that `law` accepts need over 1 GiB.
_MEMORY = 2 * 2**30
_LOOK_SECONDS = 0.1
_START_SECONDS = 120.0
_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[1:]; from verify.executors.process import serve; serve()"
)


class Process:
    """It is started when needed. It belongs to one thread, and does not outlive it."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._replies: SimpleQueue[bytes | None] = SimpleQueue()

    def run(self, job: bytes, seconds: float, unwanted: Callable[[], bool]) -> bytes:
        """The outcome of a job from `packed`, for `settle`."""
        try:
            with suppress(ProcessExpired):  # The first death may be no fault of the job's.
                return self._attempt(job, seconds, unwanted)
            self.kill()
            return self._attempt(job, seconds, unwanted)
        except (TimeoutError, ProcessExpired) as error:
            self.kill()
            return failure(error)

    def kill(self) -> None:
        child, self._child = self._child, None
        if child is None:
            return
        if child.returncode is None and hasattr(os, "killpg"):
            with suppress(OSError):
                os.killpg(child.pid, signal.SIGKILL)  # A job may have children.
        child.kill()
        child.wait()
        assert child.stdin
        with suppress(OSError):
            child.stdin.close()

    def _attempt(self, job: bytes, seconds: float, unwanted: Callable[[], bool]) -> bytes:
        child = self._child or self._start()
        assert child.stdin
        with suppress(OSError):  # A dead child is noticed below.
            _send(child.stdin, job)
        # The clock starts when the job's modules are loaded, which an empty reply says.
        return self._reply(_START_SECONDS, unwanted) or self._reply(seconds, unwanted)

    def _start(self) -> subprocess.Popen[bytes]:
        self._child = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # Ctrl-C is for the parent alone.
        )
        self._replies = SimpleQueue()
        Thread(target=_listen, args=(self._child.stdout, self._replies), daemon=True).start()
        return self._child

    def _reply(self, seconds: float, unwanted: Callable[[], bool]) -> bytes:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0 and not unwanted():
            try:
                reply = self._replies.get(timeout=min(left, _LOOK_SECONDS))
            except Empty:
                continue
            if reply is None:
                raise ProcessExpired("the worker process died")  # type: ignore[no-untyped-call]
            return reply
        raise TimeoutError


def packed(
    function: Callable[..., Any], arguments: tuple[Any, ...], seconds: float, fresh: bool = False
) -> bytes:
    return pickle.dumps((function, arguments, seconds, fresh))


def forked(function: Callable[..., Any], arguments: tuple[Any, ...], seconds: float) -> Future[Any]:
    """A job in a process that has this one's modules, and does not outlive this thread."""
    return workers.start(_tethered, function, arguments, seconds=seconds)


def _tethered(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    workers.die_with_parent()
    return function(*arguments)


def settle(future: Future[Any], outcome: Callable[[], bytes]) -> None:
    """Give a future its job's result or exception, unless it is cancelled."""
    try:
        succeeded, value = pickle.loads(outcome())
    except Exception as error:
        succeeded, value = False, error
    with suppress(InvalidStateError):
        (future.set_result if succeeded else future.set_exception)(value)


def serve() -> None:
    """The child's whole life."""
    workers.die_with_parent()
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a job prints must not be taken for a reply.
    with suppress(BrokenPipeError):
        while (job := _receive(sys.stdin.buffer)) is not None:
            _send(replies, _outcome(job, replies))
    os._exit(0)


def _outcome(job: bytes, replies: IO[bytes]) -> bytes:
    try:
        function, arguments, seconds, fresh = pickle.loads(job)
        _send(replies, b"")
        if fresh:
            result = forked(function, arguments, seconds).result()
        else:
            with workers.limits(seconds, _MEMORY):
                result = function(*arguments)
        return pickle.dumps((True, result))
    except Exception as error:
        return failure(error)


def failure(error: Exception) -> bytes:
    try:
        return pickle.dumps((False, error))
    except Exception:
        return pickle.dumps((False, RuntimeError(repr(error))))


def _send(stream: IO[bytes], message: bytes) -> None:
    stream.write(len(message).to_bytes(8))
    stream.write(message)
    stream.flush()


def _receive(stream: IO[bytes]) -> bytes | None:
    """None when the other side has gone."""
    header = stream.read(8)
    message = stream.read(length := int.from_bytes(header))
    return message if len(header) == 8 and len(message) == length else None


def _listen(stream: IO[bytes], replies: SimpleQueue[bytes | None]) -> None:
    with stream:
        while (reply := _receive(stream)) is not None:
            replies.put(reply)
    replies.put(None)

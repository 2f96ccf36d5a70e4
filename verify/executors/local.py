"""Executors on this machine."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from queue import SimpleQueue
from threading import Thread
from typing import Any

from verify.executors.base import Result
from verify.executors.process import Process, forked, packed, settle


class Pool:
    """Processes that are started as they are needed, and replaced when they are killed."""

    def __init__(self, slots: int) -> None:
        self.slots = slots
        self._queue: SimpleQueue[tuple[Future[Any], bytes, float] | None] = SimpleQueue()
        self._open: set[Future[Any]] = set()
        self._threads: list[Thread] = []

    def submit(
        self, function: Callable[..., Result], *arguments: Any, seconds: float
    ) -> Future[Result]:
        future: Future[Result] = Future()
        self._open.add(future)
        future.add_done_callback(self._open.discard)
        self._queue.put((future, packed(function, arguments, seconds), seconds))
        if len(self._threads) < min(self.slots, len(self._open)):
            thread = Thread(target=self._work, daemon=True)
            thread.start()
            self._threads.append(thread)
        return future

    def close(self) -> None:
        for future in self._open.copy():
            future.cancel()
        self._queue.put(None)
        for thread in self._threads:
            thread.join()

    def _work(self) -> None:
        process = Process()
        while entry := self._queue.get():
            future, job, seconds = entry
            if not future.cancelled():
                settle(future, partial(process.run, job, seconds, future.cancelled))
        self._queue.put(None)  # For the next thread.
        process.kill()


class Forks:
    """A new process for each job, which inherits the modules that this one has loaded."""

    def __init__(self, slots: int) -> None:
        self.slots = slots
        self._open: set[Future[Any]] = set()

    def submit(
        self, function: Callable[..., Result], *arguments: Any, seconds: float
    ) -> Future[Result]:
        future = forked(function, arguments, seconds)
        self._open.add(future)
        future.add_done_callback(self._open.discard)
        return future

    def close(self) -> None:
        for future in self._open.copy():
            future.cancel()

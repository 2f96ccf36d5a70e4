"""Where jobs run: in local processes, or on a Dask cluster."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from verify import workers
from verify.errors import InputError
from verify.executors.base import Executor
from verify.executors.local import Forks, Pool

__all__ = ["MAX_JOBS", "Executor", "open_executor"]

MAX_JOBS = 1024


@contextmanager
def open_executor(
    jobs: int | None, scheduler: str | None, *, fresh: bool = False
) -> Iterator[Executor]:
    """Leaving the block kills whatever still runs.

    A process serves many jobs, and keeps its imports and caches. With `fresh`, each job has a
    process to itself, and the caller must submit no more than `slots` at once.
    """
    if jobs is not None and not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"the number of jobs must be a whole number from 1 to {MAX_JOBS}")
    executor: Executor
    if scheduler is None:
        executor = (Forks if fresh else Pool)(jobs or workers.core_count())
    else:
        from verify.executors.cluster import Cluster  # asyncio is slow to load.

        executor = Cluster(scheduler, jobs, fresh)
    with closing(executor):
        yield executor

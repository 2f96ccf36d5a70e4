"""What every executor offers."""

import hashlib
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache
from pathlib import Path
from typing import Any, Protocol, TypeVar

Result = TypeVar("Result")


class Executor(Protocol):
    @property
    def slots(self) -> int:
        """How many jobs can run at once. On a cluster it changes as workers come and go."""

    def submit(
        self, function: Callable[..., Result], *arguments: Any, seconds: float
    ) -> Future[Result]:
        """Run `function(*arguments)`, for at most `seconds` from when it starts.

        The function must be importable and the arguments picklable, and it may not rely on the
        user's files. Cancelling the future stops the job. `workers.finish` reads the future, and
        gives `Stopped` for a job that met a limit.
        """

    def close(self) -> None: ...


@cache
def code_version() -> str:
    """A digest of this package's source, which tells apart two commits of one release."""
    package = Path(__file__).resolve().parents[1]
    digest = hashlib.sha256()
    for path in sorted([*package.rglob("*.py"), *package.rglob("*.lark")], key=Path.as_posix):
        if path.stem.isidentifier():  # Not an editor's lock file.
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:12]

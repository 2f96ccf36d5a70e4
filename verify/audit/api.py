"""`check`, for Python and for the command line."""

import math
import os
from collections.abc import Sequence
from pathlib import Path

from verify.audit.plan import plan
from verify.audit.project import load
from verify.audit.results import CheckResult
from verify.audit.runner import Progress, run_tasks
from verify.errors import InputError

DEFAULT_TIMEOUT = 60.0


def check(*paths: str | os.PathLike[str], timeout: float | None = None) -> CheckResult:
    """Check proof files, or folders of them; with no path, the bundled audit of the paper.

    `timeout` is the limit for each claim, in seconds.
    """
    return check_paths([Path(path) for path in paths], timeout, lambda *_: None)


def check_paths(paths: Sequence[Path], timeout: float | None, progress: Progress) -> CheckResult:
    seconds = DEFAULT_TIMEOUT if timeout is None else timeout
    if not (math.isfinite(seconds) and seconds > 0):
        raise InputError("the timeout must be a positive number of seconds")
    return CheckResult(tuple(run_tasks(plan(load(paths)), seconds, progress)))

"""`check`, for Python and for the command line."""

import math
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from verify.audit.plan import plan
from verify.audit.project import Project, load
from verify.audit.results import CheckResult
from verify.audit.runner import Progress, run_tasks
from verify.errors import InputError, near_match
from verify.language.claims import Claim

DEFAULT_TIMEOUT = 60.0


def check(*paths: str | os.PathLike[str], timeout: float | None = None) -> CheckResult:
    """Check proof files, or folders of them; with no path, the bundled audit of the paper.

    `timeout` is the limit for each claim, in seconds.
    """
    return check_paths([Path(path) for path in paths], timeout, lambda *_: None)


def check_paths(
    paths: Sequence[Path], timeout: float | None, progress: Progress, only: str | None = None
) -> CheckResult:
    """With `only`, just that claim and what it uses."""
    seconds = DEFAULT_TIMEOUT if timeout is None else timeout
    if not (math.isfinite(seconds) and seconds > 0):
        raise InputError("the timeout must be a positive number of seconds")
    project = load(paths)
    if only is not None:
        project = replace(project, claims=_named(project, only))
    return CheckResult(tuple(run_tasks(plan(project), seconds, progress)))


def _named(project: Project, claim_id: str) -> list[Claim]:
    imported = [claim for file in project.files.values() for claim in file.claims]
    for claims in (project.claims, imported):
        if found := [claim for claim in claims if claim.id == claim_id]:
            return found
    advice = near_match(claim_id, (claim.id for claim in imported))
    raise InputError(f"there is no claim '{claim_id}'{advice}")

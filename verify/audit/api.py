"""`check`, for Python and for the command line."""

import math
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from verify.audit.finite.spelling import at_case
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
    paths: Sequence[Path],
    timeout: float | None,
    progress: Progress,
    only: Sequence[str] = (),
    case: str | None = None,
) -> CheckResult:
    """With `only`, just those claims and what they use. With `case`, one claim at those values."""
    seconds = DEFAULT_TIMEOUT if timeout is None else timeout
    if not (math.isfinite(seconds) and seconds > 0):
        raise InputError("the timeout must be a positive number of seconds")
    project = load(paths)
    claims = [claim for claim_id in dict.fromkeys(only) for claim in _named(project, claim_id)]
    if case is not None:
        if len(set(only)) != 1:
            raise InputError("--case is for one claim; name it with --only")
        claims = [at_case(claim, case, project) for claim in claims]
    if claims:
        project = replace(project, claims=claims)
    return check_project(project, seconds, progress)


def check_project(project: Project, seconds: float, progress: Progress) -> CheckResult:
    return CheckResult(tuple(run_tasks(plan(project), seconds, progress)))


def _named(project: Project, claim_id: str) -> list[Claim]:
    imported = [claim for file in project.files.values() for claim in file.claims]
    for claims in (project.claims, imported):
        if found := [claim for claim in claims if claim.id == claim_id]:
            return found
    advice = near_match(claim_id, (claim.id for claim in imported))
    raise InputError(f"there is no claim '{claim_id}'{advice}")

"""One run of `littlestone check`, from its options to its exit code."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from verify.audit.api import check_project, narrowed
from verify.audit.history.against import compare_with
from verify.audit.history.changes import Comparison
from verify.audit.history.revision import find_revision
from verify.audit.project import Project, load
from verify.audit.results import CheckResult
from verify.audit.settings import Settings, find_settings, from_here
from verify.cli.ci import Publisher
from verify.cli.common import as_ours, print_json, print_notes, progress, warn
from verify.display import counted
from verify.errors import InputError
from verify.report.changes import changes_json, changes_text
from verify.report.claims import check_json, coloured
from verify.report.queries import make_folder, write_queries


@dataclass(frozen=True, kw_only=True)
class Request:
    paths: Sequence[Path]
    project: bool
    timeout: float | None
    jobs: int | None
    scheduler: str | None = None
    no_cache: bool
    explain: str | None
    only: Sequence[str]
    case: str | None
    export_smt: Path | None
    against: str | None
    allow_assumptions: bool
    allow_vanished: bool
    junit: Path | None
    as_json: bool

    def __post_init__(self) -> None:
        if self.against is not None and (self.named or self.case is not None):
            raise InputError(
                "--against compares whole files; leave out --only, --case and --explain"
            )

    @property
    def named(self) -> list[str]:
        return [*self.only, *([] if self.explain is None else [self.explain])]

    def settings(self) -> Settings:
        found = find_settings().overridden(self.timeout, self.jobs, self.no_cache)
        return replace(
            found,
            scheduler=self.scheduler,
            paths=found.paths or (from_here(found.folder),) * self.project,
            allow_assumptions=self.allow_assumptions or found.allow_assumptions,
            allow_vanished=self.allow_vanished or found.allow_vanished,
        )


def run_once(request: Request, loaded: Callable[[Project], None] = lambda _: None) -> int:
    publisher = Publisher(request.junit, request.as_json)
    publisher.prepare()
    try:
        result, comparison = _judged(request, loaded)
        if request.export_smt is not None:
            written = counted(write_queries(result, request.export_smt), "query", "queries")
            print_notes(f"Wrote {written} to {request.export_smt}.")
    except Exception as error:
        publisher.failed(as_ours(error))
        raise
    publisher.finished(result, comparison)
    _show(request, result, comparison)
    return 0 if result.ok and (comparison is None or comparison.ok) else 1


def _judged(
    request: Request, loaded: Callable[[Project], None]
) -> tuple[CheckResult, Comparison | None]:
    settings = request.settings()
    paths = request.paths or settings.chosen_paths()
    if request.export_smt is not None:
        make_folder(request.export_smt)
    with progress("Reading") as show:

        def report(done: int, total: int, running: Sequence[str]) -> None:
            show(f"{done}/{total} claims done; checking {', '.join(running)}")

        loaded(project := load(paths))
        if request.against is None:
            project = narrowed(project, request.named, request.case)
            return check_project(project, settings, report, warn), None
        revision = find_revision(request.against, paths[0] if paths else settings.folder)
        result = check_project(project, settings, report, warn)
        show(f"Reading {revision.name}")
        return result, compare_with(revision, request.paths, project, result, settings, report)


def _show(request: Request, result: CheckResult, comparison: Comparison | None) -> None:
    explanation = None if request.explain is None else result[request.explain].explain()
    if request.as_json:
        body = check_json(result) | ({"explanation": explanation} if explanation else {})
        print_json(body | (changes_json(comparison) if comparison else {}))
    else:
        print(coloured(explanation or str(result)))
        if comparison:
            print("\n" + coloured(changes_text(comparison)))

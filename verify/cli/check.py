"""`littlestone check`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from verify.cli.common import Jobs, JsonFlag, NoCache, positive_seconds, print_json, progress, warn
from verify.display import counted, plain


def check(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(help="Proof files or folders. Without any, the audit of the paper."),
    ] = None,
    timeout: Annotated[
        float | None,
        typer.Option(callback=positive_seconds, help="Seconds for each claim.  [default: 60]"),
    ] = None,
    explain: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Check one claim, and show its proof or where it stuck."),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Check just this claim and what it uses. Repeatable."),
    ] = None,
    case: Annotated[
        str | None,
        typer.Option(metavar="VALUES", help="Judge that one claim at values such as 'k = 5'."),
    ] = None,
    export_smt: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write the z3 queries of the proofs into a folder."),
    ] = None,
    jobs: Jobs = None,
    no_cache: NoCache = False,
    as_json: JsonFlag = False,
) -> int:
    """Prove or refute the claims in proof files."""
    from verify.audit.api import check_project, narrowed
    from verify.audit.project import load
    from verify.audit.settings import find_settings
    from verify.report.claims import check_json, coloured
    from verify.report.queries import make_folder, write_queries

    if export_smt is not None:
        make_folder(export_smt)
    with progress("Reading") as show:

        def report(done: int, total: int, running: Sequence[str]) -> None:
            show(f"{done}/{total} claims done; checking {', '.join(running)}")

        named = [*(only or []), *([] if explain is None else [explain])]
        settings = find_settings().overridden(timeout, jobs, no_cache)
        project = narrowed(load(paths or settings.chosen_paths()), named, case)
        result = check_project(project, settings, report, warn)
    explanation = None if explain is None else result[explain].explain()
    if as_json:
        print_json(check_json(result) | ({"explanation": explanation} if explanation else {}))
    else:
        print(coloured(explanation or str(result)))
    if export_smt is not None:
        written = counted(write_queries(result, export_smt), "query", "queries")
        print(plain(f"Wrote {written} to {export_smt}."), file=sys.stderr)
    return 0 if result.ok else 1

"""`littlestone check`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from verify.cli.common import JsonFlag, positive_seconds, print_json, progress


def check(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(help="Proof files or folders. Without any, the audit of the paper."),
    ] = None,
    timeout: Annotated[
        float | None,
        typer.Option(callback=positive_seconds, help="Seconds for each claim.  [default: 60]"),
    ] = None,
    as_json: JsonFlag = False,
) -> int:
    """Prove or refute the claims in proof files."""
    from verify.audit.api import check_paths
    from verify.report.claims import check_json, coloured

    with progress("Reading") as show:

        def report(done: int, total: int, running: Sequence[str]) -> None:
            show(f"{done}/{total} claims done; checking {', '.join(running)}")

        result = check_paths(paths or [], timeout, report)
    if as_json:
        print_json(check_json(result))
    else:
        print(coloured(str(result)))
    return 0 if result.ok else 1

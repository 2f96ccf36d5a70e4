"""`littlestone init`."""

from pathlib import Path
from typing import Annotated

import typer

from verify.cli.common import JsonFlag, print_json, warn


def init(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="PATH", help="LaTeX files or folders. By default the working folder."
        ),
    ] = None,
    as_json: JsonFlag = False,
) -> int:
    """Suggest annotations for a paper, and set up its CI."""
    from verify.audit.starter import start
    from verify.report.starter import start_json, start_text

    result = start(paths or [])
    for problem in result.problems:
        warn(str(problem))
    if as_json:
        print_json(start_json(result))
    else:
        print(start_text(result))
    return 0

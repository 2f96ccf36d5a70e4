"""`littlestone law`."""

from typing import Annotated

import typer

from verify.cli.common import JsonFlag, print_json, progress
from verify.cli.vote import ExactFlag
from verify.errors import LimitError


def law(
    model: Annotated[str, typer.Argument(metavar="MODEL.toml", help="The model file.")],
    exact: ExactFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """The laws of a learner G and its vote A_G, with loss, entropy and information."""
    from verify.learning import api
    from verify.report.laws import law_json

    with progress("Enumerating the laws"):
        result = api.law(model, exact=exact)
    if as_json:
        print_json(law_json(result))
    else:
        print(result)
    if result.limit:
        raise typer.Exit(LimitError.exit_code)

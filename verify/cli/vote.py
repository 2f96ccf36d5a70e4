"""`littlestone vote`."""

from typing import Annotated

import typer

from verify.cli.common import JsonFlag, print_json, progress

ExactFlag = Annotated[
    bool, typer.Option("--exact", help="Give every probability as an exact fraction, or exit 3.")
]


def vote(
    weights: Annotated[
        str,
        typer.Option(
            "--weights", metavar="W,W,...", help="The law of G up to scale, such as 4,1 or 0.8,1/5."
        ),
    ],
    k: Annotated[int, typer.Option("-k", metavar="K", help="How many times G is run.")],
    eta: Annotated[
        str, typer.Option("--eta", metavar="ETA", help="A winner needs a count of ETA*K/2 or more.")
    ],
    ties: Annotated[
        str, typer.Option("--ties", metavar="first|uniform|lowest", help="Who wins a tie.")
    ] = "first",
    exact: ExactFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Compute the law of the vote A_G from a law of G."""
    from verify.learning import api
    from verify.report.laws import laws_json

    with progress("Computing the vote"):
        result = api.vote(weights.split(","), k, eta, ties=ties, exact=exact)
    if as_json:
        print_json(laws_json(result))
    else:
        print(result)

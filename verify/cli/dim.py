"""`littlestone dim`."""

import sys
from typing import Annotated

import typer

from verify.cli.common import JsonFlag, positive_seconds, print_json, progress
from verify.errors import LimitError


def dim(
    source: Annotated[
        str,
        typer.Argument(
            metavar="CLASS", help="A CSV table of 0s and 1s, or a family such as 'intervals(8)'."
        ),
    ],
    measure: Annotated[
        list[str] | None, typer.Option(metavar="ldim", help="What to compute.  [default: ldim]")
    ] = None,
    engine: Annotated[
        str,
        typer.Option(
            metavar="auto|smt", help="smt uses z3 alone; auto starts it from a greedy tree."
        ),
    ] = "auto",
    timeout: Annotated[
        float | None,
        typer.Option(
            metavar="S", callback=positive_seconds, help="Stop after S seconds and print bounds."
        ),
    ] = None,
    transpose: Annotated[
        bool, typer.Option("--transpose", help="Read each column as a hypothesis.")
    ] = False,
    drop_column: Annotated[
        list[str] | None,
        typer.Option(metavar="N", help="Leave out a column, by number from 1 or name. Repeatable."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Compute the Littlestone dimension of a class, and draw a shattered tree.

    The families are thresholds(n), intervals(n), unions(n,k), singletons(n), sparse(n,k), cube(n),
    parities(n), conjunctions(n), rectangles(n), orders(n), affine(q,l,d) and projective(q).
    """
    from verify.classes.load import load_class
    from verify.dimensions.api import measure_class
    from verify.report.dimensions import dimensions_json

    with progress(f"Measuring {source}") as report:
        loaded = load_class(source, transpose=transpose, drop_columns=drop_column or ())
        result = measure_class(loaded, measure or ["ldim"], engine, timeout, report)
    if not as_json:
        print(result)
    else:
        print_json(dimensions_json(result))
        if result.limit:
            print(f"littlestone: {result.limit}", file=sys.stderr)
    if result.limit:
        raise typer.Exit(LimitError.exit_code)

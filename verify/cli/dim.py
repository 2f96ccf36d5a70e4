"""`littlestone dim`."""

from pathlib import Path
from typing import Annotated

import typer

from verify.cli.common import (
    DropColumn,
    Graph,
    JsonFlag,
    Transpose,
    listed,
    print_json,
    print_notes,
    progress,
    timeout_option,
)
from verify.errors import LimitError


def dim(
    source: Annotated[
        str,
        typer.Argument(
            metavar="CLASS", help="A table, a graph, a formula, or a family such as 'intervals(8)'."
        ),
    ],
    measure: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="ldim, vc, threshold or randomized. Repeatable.  [default: ldim]"
        ),
    ] = None,
    engine: Annotated[
        str,
        typer.Option(
            metavar="auto|search|smt",
            help="For ldim. auto searches a table and gives a formula to z3.",
        ),
    ] = "auto",
    certificate: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", readable=False, help="Write evidence for 'littlestone recheck'."
        ),
    ] = None,
    tree: Annotated[
        Path | None,
        typer.Option(metavar="FILE", readable=False, help="Write the tree as .txt, .svg or .tex."),
    ] = None,
    timeout: Annotated[
        float | None, timeout_option("Stop after S seconds and print bounds.")
    ] = None,
    transpose: Transpose = False,
    drop_column: DropColumn = None,
    graph: Graph = None,
    dual: Annotated[
        bool, typer.Option("--dual", help="Measure the dual: points and hypotheses change places.")
    ] = False,
    depth: Annotated[
        int | None, typer.Option(metavar="D", help="For a formula: stop at a tree of depth D.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Compute the dimensions of a class, with witnesses.

    The families are thresholds(n), intervals(n), unions(n,k), singletons(n), sparse(n,k), cube(n),
    parities(n), conjunctions(n), rectangles(n), orders(n), affine(q,l,d) and projective(q).
    The built-in formulas are real-thresholds and flats(l,d).
    """
    from verify.dimensions.api import measure_class
    from verify.dimensions.outputs import Outputs

    reading = {"transpose": transpose, "drop_columns": drop_column or (), "graph": graph}
    measures, outputs = listed(measure or ["ldim"]), Outputs(certificate, tree)
    with progress(f"Measuring {source}") as report:
        result, notes = measure_class(
            source, reading, measures, engine, timeout, depth, outputs, report, of_dual=dual
        )
    if as_json:
        print_json(result.json() | ({"limit": result.limit} if result.limit else {}))
    else:
        print(result)
    # The text gives the cause beside the bounds.
    if result.limit and (as_json or not result.bounds):
        notes.append(f"littlestone: {result.limit}")
    print_notes(*notes)
    if result.interrupted:
        raise KeyboardInterrupt
    if result.limit:
        raise typer.Exit(LimitError.exit_code)

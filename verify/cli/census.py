"""`littlestone census`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from verify.cli.common import Jobs, JsonFlag, Scheduler, long_progress, print_json
from verify.display import counted, plain
from verify.errors import InputError, LimitError, Place
from verify.files import write_atomically


def census(
    points: Annotated[int, typer.Argument(metavar="N", help="The number of points, from 1 to 5.")],
    measure: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="ldim, vc, threshold, randomized, size, soa_mistakes, height or another measure. "
            "Repeatable.  [default: ldim and vc]",
        ),
    ] = None,
    where: Annotated[
        list[str] | None,
        typer.Option(
            "--where",
            "--filter",
            metavar="CONDITION",
            help="Keep the classes that meet it, as in 'ldim > vc'. Repeatable.",
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE.csv", readable=False, help="Write a row for each class."
        ),
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: JsonFlag = False,
) -> None:
    """List the classes on N points, up to symmetry, with their measures."""
    from verify.dimensions.export import check_writable
    from verify.executors import open_executor
    from verify.explore.census import question_of, take_census
    from verify.explore.census_output import SHOWN_CLASSES, census_csv, census_json, census_text
    from verify.explore.runs import journal_for, remove_journal

    measures = [name.strip() for names in measure or ["ldim,vc"] for name in names.split(",")]
    question = question_of(points, measures, where or [])
    if output:
        if output.suffix.casefold() not in (".csv", ""):
            raise InputError("the table is CSV, so its name must end in .csv", Place(str(output)))
        check_writable(output)
    journal, keep = journal_for(output), None if output else SHOWN_CLASSES
    with open_executor(jobs, scheduler) as executor, long_progress("Listing classes") as report:
        found = take_census(executor, question, keep=keep, journal=journal, report=report)
    if output:
        write_atomically(output, census_csv(found))
        remove_journal(journal)
    if as_json:
        print_json(census_json(found))
    else:
        print(census_text(found), flush=True)
    if output:
        print(plain(f"Wrote {counted(len(found.masks), 'row')} to {output}."), file=sys.stderr)
    if found.answers["undecided"]:
        raise typer.Exit(LimitError.exit_code)

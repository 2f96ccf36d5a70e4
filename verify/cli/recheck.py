"""`littlestone recheck`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from verify import recheck as checker
from verify.cli.common import DropColumn, Graph, JsonFlag, Transpose, print_json, progress
from verify.display import counted, plain
from verify.errors import InputError, Place
from verify.files import read_text

MAX_BYTES = 2**29


def recheck(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Written by dim --certificate.")],
    source: Annotated[
        str | None,
        typer.Option("--class", metavar="CLASS", help="Also check that it is about this class."),
    ] = None,
    transpose: Transpose = False,
    drop_column: DropColumn = None,
    graph: Graph = None,
    dual: Annotated[bool, typer.Option("--dual", help="Compare with the dual of CLASS.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Verify a certificate, with no search and no solver."""
    if source is None and (transpose or drop_column or graph or dual):
        raise InputError("--transpose, --drop-column, --graph and --dual need --class")
    certificate = _read(file)
    options = {"transpose": transpose, "drop_columns": drop_column or (), "graph": graph}
    expected = None if source is None else _described(source, options, of_dual=dual)
    source = f"the dual of {source}" if dual else source
    try:
        with progress(f"Checking {file}"):
            proved = checker.verify(certificate)
        found = certificate.get("formula") or set(certificate["hypotheses"])
        checker.require(expected is None or expected == found, f"it is not about {source}")
    except checker.Invalid as error:
        if as_json:
            print_json({"valid": False, "reason": str(error)})
        else:
            print(plain(f"{file}: invalid: {error}"))
        raise typer.Exit(1) from None
    if as_json:
        print_json({"valid": True, **{k: certificate[k] for k in ("measure", "value", "proves")}})
    else:
        size = counted(len(found), "hypothesis", "hypotheses")
        about = source or ("its formula" if "formula" in certificate else f"its {size}")
        print(plain(f"{file}: valid: {proved.replace('>=', '≥')} for {about}"))


def _read(file: Path) -> Any:
    try:
        return json.loads(read_text(file, MAX_BYTES))
    except json.JSONDecodeError as error:
        place = Place(str(file), error.lineno, error.colno)
        raise InputError(f"not valid JSON: {error.msg.lower()}", place) from None
    except (ValueError, RecursionError):
        raise InputError("a number or a nesting is too long to read", Place(str(file))) from None


def _described(source: str, options: dict[str, Any], *, of_dual: bool) -> object:
    """The class in the terms of a certificate."""
    from verify.classes.formula import is_formula_source, load_formula
    from verify.classes.load import load_class
    from verify.dimensions.duality import dual

    if is_formula_source(source):
        if of_dual or any(options.values()):
            raise InputError("--transpose, --drop-column, --graph and --dual are for tables")
        return load_formula(source).as_json()
    loaded = load_class(source, **options)
    return set((dual(loaded) if of_dual else loaded).hypotheses)

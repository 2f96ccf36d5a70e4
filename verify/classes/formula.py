"""From a `.class` file or a built-in name to a class given by a formula."""

import os
import re
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, TypeGuard

from verify.errors import InputError
from verify.files import is_file, read_text

if TYPE_CHECKING:
    from verify.classes.formula_class import FormulaClass

MAX_FILE_BYTES = 200_000
MAX_FLAT_SPACE = 8

_BUILT_IN = re.compile(r"\s*(real[-_]thresholds|flats\s*(\(.*)?)\s*")
_FLATS = re.compile(r"flats\s*\(\s*([0-9]{1,9})\s*,\s*([0-9]{1,9})\s*\)")


def is_formula_source(source: object) -> TypeGuard[str | os.PathLike[str]]:
    if not isinstance(source, str | os.PathLike):
        return False
    return _is_built_in(source) or os.fsdecode(source).lower().endswith(".class")


def load_formula(source: str | os.PathLike[str]) -> "FormulaClass":
    # The parser is slow to load, and tables do not need it.
    from verify.classes.formula_file import read_formula

    if not _is_built_in(source):
        return read_formula(read_text(Path(source), MAX_FILE_BYTES), os.fspath(source))
    name = str(source).strip()
    if name.startswith("real"):
        return read_formula("point real x\nparameter real a\nrule x >= a", "real-thresholds")
    match = _FLATS.fullmatch(name)
    space, dimension = map(int, match.groups()) if match else (0, 0)
    if not 1 <= space <= MAX_FLAT_SPACE or dimension > space:
        raise InputError(f"write flats(l,d) with 1 ≤ l ≤ {MAX_FLAT_SPACE} and 0 ≤ d ≤ l")
    flats = read_formula(_flats(space, dimension), f"flats({space},{dimension})")
    equations = f"Ax = b (a flat of dimension at most {dimension} in R^{space})"
    return replace(flats, description=equations)


def _is_built_in(source: object) -> bool:
    return (
        isinstance(source, str)
        and bool(_BUILT_IN.fullmatch(source))
        and not source.lower().endswith(".class")
        and not is_file(source)
    )


def _flats(space: int, dimension: int) -> str:
    """The solutions of `space` equations, of which `space - dimension` are independent.

    Row operations bring independent equations to the top and make them the identity on some
    columns. Asking for that form loses no flat, and is linear where a determinant is not.
    """
    axes = range(1, space + 1)
    rank = space - dimension
    equations = (" + ".join(f"a{i}{j}*x{j}" for j in axes) + f" = b{i}" for i in axes)
    lines = [
        "point real " + ", ".join(f"x{j}" for j in axes),
        *(f"parameter real {', '.join(f'a{i}{j}' for j in axes)}, b{i}" for i in axes),
        "rule " + " and ".join(equations),
    ]
    if rank:
        identities = (
            " and ".join(
                f"a{i}{j} = {int(j == pivot)}" for i, pivot in enumerate(pivots, 1) for j in pivots
            )
            for pivots in combinations(axes, rank)
        )
        lines.append("given " + " or ".join(identities))
    return "\n".join(lines)

"""The dimensions of a class, from Python."""

import math
from collections.abc import Callable, Sequence

from verify.classes.load import ClassSource, load_class
from verify.dimensions.littlestone import bracket_ldim
from verify.dimensions.result import Dimensions
from verify.errors import InputError, near_match

MEASURES = ("ldim",)
ENGINES = ("auto", "smt")


def dim(
    source: ClassSource,
    *,
    measures: Sequence[str] = ("ldim",),
    engine: str = "auto",
    timeout: float | None = None,
) -> Dimensions:
    """The Littlestone dimension of a family, a table file, or a list of bit strings.

    After `timeout` seconds, or at a size limit, the result holds bounds in place of the value.
    """
    return measure_class(source, measures, engine, timeout, report=lambda _: None)


def measure_class(
    source: ClassSource,
    measures: Sequence[str],
    engine: str,
    timeout: float | None,
    report: Callable[[str], None],
) -> Dimensions:
    """`dim`, with news of its progress sent to `report`."""
    if not measures:
        raise InputError(f"name at least one measure: {', '.join(MEASURES)}")
    for measure in [measures] if isinstance(measures, str) else measures:
        _check_choice("measure", measure, MEASURES)
    _check_choice("engine", engine, ENGINES)
    if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
        raise InputError("the timeout must be a positive number of seconds")
    loaded = load_class(source)
    if not loaded.hypotheses:
        return Dimensions(hypothesis_class=loaded, ldim=-1, tree=None)
    found = bracket_ldim(
        loaded, head_start=engine == "auto", seconds=timeout or math.inf, report=report
    )
    if found.tree.depth == found.upper:
        return Dimensions(hypothesis_class=loaded, ldim=found.upper, tree=found.tree)
    return Dimensions(
        hypothesis_class=loaded,
        ldim=None,
        tree=found.tree,
        bounds={"ldim": (found.tree.depth, found.upper)},
        limit=found.limit,
    )


def _check_choice(kind: str, choice: str, known: Sequence[str]) -> None:
    if choice not in known:
        hint = near_match(str(choice), known) or f"; choose from: {', '.join(known)}"
        raise InputError(f"there is no {kind} '{choice!s:.40}'{hint}")

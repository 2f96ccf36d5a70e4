"""Classes from Python objects: bit strings, rows, sets, predicates, arrays and data frames."""

from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from dataclasses import replace
from itertools import islice
from typing import Any

from verify.classes.hypothesis_class import MAX_HYPOTHESES, MAX_POINTS, HypothesisClass
from verify.classes.tables import Columns, Table, refuse_too_large
from verify.errors import InputError

_LABELS: dict[object, str] = {0: "0", 1: "1"}
# One more than is allowed, so that an endless generator is refused.
_MOST_ROWS = MAX_HYPOTHESES + 1


def from_python(source: Any, points: Iterable[Any] | None, drop_columns: Columns) -> Table:
    domain = None if points is None else _domain(points)
    if hasattr(source, "columns") or getattr(source, "ndim", 1) != 1:
        from verify.classes.arrays import from_array, from_frame

        read = from_frame if hasattr(source, "columns") else from_array
        return _on(domain, read(source, drop_columns))
    items = list(islice(source.values() if isinstance(source, Mapping) else source, _MOST_ROWS))
    refuse_too_large(len(items), len(domain or ()))
    names = [str(key) for key in source] if isinstance(source, Mapping) else []
    if items and all(map(callable, items)):
        table = _from_predicates(items, domain).without(drop_columns)
    elif all(isinstance(item, Set) for item in items):
        table = _from_sets(items, domain).without(drop_columns)
    elif all(map(_is_row, items)):
        from verify.classes.arrays import from_lists

        table = _on(domain, from_lists(items, drop_columns))
    elif any(isinstance(item, Set) or callable(item) for item in items):
        raise InputError("the hypotheses must be of one kind: all sets, all functions or all rows")
    else:
        width = HypothesisClass.from_rows(items).points
        table = _on(domain, Table(items, width, (), ()).without(drop_columns))
    return replace(table, row_names=names) if names else table


def _is_row(item: object) -> bool:
    return isinstance(item, Collection) and not isinstance(item, str | bytes | Set | Mapping)


def _domain(points: Iterable[Any]) -> list[Any]:
    if not isinstance(points, Iterable):
        raise InputError("give the points themselves, as in points=range(8)")
    domain = list(islice(points, MAX_POINTS + 1))
    refuse_too_large(0, len(domain))
    return _in_order(domain) if isinstance(points, set | frozenset) else domain


def _in_order(points: Collection[Any]) -> list[Any]:
    try:
        return sorted(points)
    except TypeError:
        return sorted(points, key=repr)


def _on(domain: Sequence[Any] | None, table: Table) -> Table:
    """For rows, the points only name the columns that are kept."""
    if domain is None:
        return table
    if len(domain) != table.width:
        raise InputError(f"points has {len(domain):,} items, but a row has {table.width:,} cells")
    return replace(table, column_names=[str(point) for point in domain])


def _from_sets(sets: Sequence[Set[Any]], domain: Sequence[Any] | None) -> Table:
    if domain is None:
        domain = _in_order(set().union(*sets))
    refuse_too_large(len(sets), len(domain))
    try:
        position = {point: at for at, point in enumerate(domain)}
    except TypeError:
        raise InputError("the points of sets must be hashable; use tuples, not lists") from None
    if len(position) < len(domain):
        raise InputError("points lists a point twice")
    rows = []
    for number, members in enumerate(sets, 1):
        row = bytearray(b"0") * len(domain)
        for member in members:
            if member not in position:
                raise InputError(f"set {number} holds {member!r:.40}, which is not in points")
            row[position[member]] = ord("1")
        rows.append(row.decode())
    return Table(rows, len(domain), (), [str(point) for point in domain])


def _from_predicates(predicates: Sequence[Any], domain: Sequence[Any] | None) -> Table:
    if domain is None:
        raise InputError("functions need the points to try them on, as in points=range(8)")
    rows = [
        "".join([_label(predicate(point), number, point) for point in domain])
        for number, predicate in enumerate(predicates, 1)
    ]
    names = [getattr(predicate, "__name__", "<lambda>") for predicate in predicates]
    named = "<lambda>" not in names and len(set(names)) == len(names)
    return Table(rows, len(domain), names if named else (), [str(point) for point in domain])


def _label(value: object, number: int, point: object) -> str:
    try:
        return _LABELS[value]
    except (KeyError, TypeError):
        raise InputError(
            f"function {number} gives {value!r:.40} at {point!r:.40}, not True, False, 0 or 1"
        ) from None

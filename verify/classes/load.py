"""From whatever a user gives as a class to a HypothesisClass."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

from verify.classes.families import build_family, looks_like_family
from verify.classes.hypothesis_class import HypothesisClass
from verify.classes.table_file import read_table
from verify.classes.tables import Table
from verify.errors import InputError

ClassSource: TypeAlias = str | os.PathLike[str] | Iterable[str] | HypothesisClass


def load_class(
    source: ClassSource,
    *,
    transpose: bool = False,
    drop_columns: Sequence[int | str] = (),
    relative_to: Path | None = None,
) -> HypothesisClass:
    """A class from a family such as `"cube(3)"`, a table file, or a list of bit strings.

    Columns are dropped first, by name or by number from 1; then `transpose` swaps rows and
    columns. A relative path starts from the folder `relative_to`.
    """
    if isinstance(drop_columns, str | int):
        drop_columns = [drop_columns]
    if isinstance(source, HypothesisClass):
        loaded = source
    elif isinstance(source, str | os.PathLike):
        path = Path(relative_to or "") / source
        if not (isinstance(source, str) and looks_like_family(source)) or os.path.isfile(path):
            return read_table(path, transpose=transpose, drop_columns=drop_columns)
        loaded = build_family(source)
    elif isinstance(source, Iterable):
        loaded = HypothesisClass.from_rows(source)
    else:
        raise InputError("a class is a family such as 'cube(3)', a path, or a list of bit strings")
    if not transpose and not drop_columns:
        return loaded
    return Table.of(loaded).without(drop_columns).as_class(loaded.name, transpose=transpose)

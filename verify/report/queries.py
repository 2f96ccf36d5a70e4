"""The queries that z3 answered, as SMT-LIB files that any solver can read."""

import re
from pathlib import Path

from verify.audit.results import CheckResult
from verify.display import plain
from verify.errors import InputError, Place
from verify.files import write_atomically


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", "this is not a valid name")
        raise InputError(f"cannot make the folder: {cause}", Place(str(folder))) from None


def write_queries(result: CheckResult, folder: Path) -> int:
    """Give the number of files written."""
    taken: set[str] = set()
    written = 0
    for claim in result:
        stem = re.sub(r"[^A-Za-z0-9_]", "_", claim.id)[:80]
        # Ids may differ only in case, or in characters that a file name cannot hold.
        name, copy = stem, 1
        while name.lower() in taken:
            name, copy = f"{stem}_{copy + 1}", copy + 1
        taken.add(name.lower())
        for position, link in enumerate(claim.links, 1):
            about = plain(f"Claim {claim.id}, line {link.line}: {link.statement}")
            for serial, query in enumerate(link._outcome.queries, 1):
                path = folder / f"{name}-{position}-{serial:03}.smt2"
                write_atomically(path, _script(query, about))
                written += 1
    return written


def _script(query: str, about: str) -> str:
    logic = "QF_NIRA" if " Int)" in query else "QF_NRA"
    head = f"; {about}\n(set-info :smt-lib-version 2.6)\n(set-logic {logic})\n"
    return f"{head}(set-info :status unsat)\n{query}\n(check-sat)\n(exit)\n"

"""Finding and reading the files of a run, with their imports."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from verify.errors import InputError, NoClaims, Place, near_match
from verify.files import bundled, read_text
from verify.language.claims import Claim
from verify.language.proof_file import ProofFile, read_proof

MAX_FILE_BYTES = 5_000_000
MAX_IMPORT_DEPTH = 50


@dataclass
class Project:
    claims: list[Claim] = field(default_factory=list)  # Those of the files that were asked for.
    files: dict[str, ProofFile] = field(default_factory=dict)  # By the name that places carry.
    asked: list[ProofFile] = field(default_factory=list)  # In the order in which they were named.


def library() -> Path:
    return bundled("proofs") / "library"


def load(paths: Sequence[Path]) -> Project:
    """With no path, the bundled audit of the paper."""
    loader = _Loader()
    sources = [file for path in paths for file in _files_under(path)]
    if not paths:
        sources = [_near(file) for file in sorted(bundled("proofs").glob("*.proof"))]
    for file in {id(file): file for file in map(loader.read, sources)}.values():
        loader.project.asked.append(file)
        loader.project.claims += file.claims
    if not loader.project.claims:
        raise NoClaims(f"no claim was found in {', '.join(map(str, paths))}")
    return loader.project


def _files_under(path: Path) -> Iterator[Path]:
    if path.is_dir():
        for folder, subfolders, names in os.walk(path):
            subfolders[:] = sorted(name for name in subfolders if _is_searched(Path(folder, name)))
            shown = (name for name in sorted(names) if not name.startswith("."))
            yield from (Path(folder, name) for name in shown if name.lower().endswith(".proof"))
    elif not path.exists():
        advice = near_match(path.name, _names_in(path.parent))
        raise InputError(f"there is no such file or folder{advice}", Place(str(path)))
    elif path.suffix.lower() == ".tex":
        raise InputError(
            "LaTeX cannot be read; state the claims in a .proof file", Place(str(path))
        )
    else:
        yield path


def _is_searched(folder: Path) -> bool:
    # A virtual environment may hold this package's own proofs.
    return not folder.name.startswith(".") and not (folder / "pyvenv.cfg").exists()


def _names_in(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except (OSError, ValueError):
        return []


def _near(path: Path) -> Path:
    """The path from the working folder, if it lies beneath it."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


class _Loader:
    def __init__(self) -> None:
        self.project = Project()
        self.done: dict[Path, ProofFile] = {}
        self.open: dict[Path, str] = {}

    def read(self, path: Path) -> ProofFile:
        key = path.resolve()
        if key not in self.done:
            self.open[key] = str(path)
            source = read_text(path, MAX_FILE_BYTES)
            file = read_proof(source, str(path), lambda name, at: self._import(path, name, at))
            del self.open[key]
            self.done[key] = self.project.files[str(path)] = file
        return self.done[key]

    def _import(self, importer: Path, name: str, place: Place) -> ProofFile:
        name = name.replace("\\", "/")
        if not name.lower().endswith(".proof"):
            raise InputError(f"only .proof files can be imported, not '{name}'", place)
        choices = [Path(os.path.normpath(importer.parent / name)), _near(library() / name)]
        found = [path for path in choices if os.path.isfile(path)]
        if not found:
            known = [*_names_in(choices[0].parent), *_names_in(library())]
            raise InputError(f"there is no file '{name}'{near_match(name, known)}", place)
        if found[0].resolve() in self.open:
            start = list(self.open).index(found[0].resolve())
            cycle = " -> ".join([*list(self.open.values())[start:], str(found[0])])
            raise InputError(f"import cycle: {cycle}", place)
        if len(self.open) > MAX_IMPORT_DEPTH:
            raise InputError(f"imports are nested deeper than {MAX_IMPORT_DEPTH} files", place)
        return self.read(found[0])

"""Reading users' text files, writing outputs atomically, and finding the bundled data."""

import codecs
import os
import re
import secrets
from pathlib import Path
from typing import NamedTuple

from verify.errors import InputError, Place

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


class Copy(NamedTuple):
    """A file as another machine found it."""

    is_file: bool
    contents: bytes | InputError


# In a job on a cluster, these are read in place of the worker's own files.
copies: dict[Path, Copy] = {}


def is_file(path: str | os.PathLike[str]) -> bool:
    return copies[Path(path)].is_file if Path(path) in copies else os.path.isfile(path)


def bundled(folder: str) -> Path:
    """The `proofs` or `models` folder: inside the package in a wheel, beside it in a clone."""
    package = Path(__file__).resolve().parent
    installed = package / "data" / folder
    return installed if installed.is_dir() else package.parent / folder


def read_bytes(path: Path, max_bytes: int) -> bytes:
    data = copies[path].contents if path in copies else _start_of(path, max_bytes + 1)
    if isinstance(data, InputError):
        raise data
    if len(data) > max_bytes:
        raise InputError(f"the file is over the limit of {max_bytes:,} bytes", Place(str(path)))
    return data


def _start_of(path: Path, length: int) -> bytes:
    try:
        with path.open("rb") as stream:
            return stream.read(length)
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}", Place(str(path))) from None
    except ValueError:
        raise InputError("this is not a valid file name", Place(str(path))) from None


def decode(data: bytes, name: str) -> str:
    """Text with `\\n` line ends, from UTF-8, marked UTF-16 or UTF-32, or Windows-1252."""
    marked = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)
    try:
        text = data.decode(marked or "utf-8-sig")
    except UnicodeDecodeError as error:
        text = _decode_legacy(data, name, error, marked)
    text = re.sub(r"\r+\n|\r", "\n", text)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError("this is not a text file; save it as UTF-8", Place(name, line))
    return text


def _decode_legacy(data: bytes, name: str, error: UnicodeDecodeError, marked: str | None) -> str:
    # A file that holds some real UTF-8 is damaged, and reading it otherwise would garble it.
    if not marked and data.decode("utf-8", "ignore").isascii():
        try:
            return data.decode("cp1252")
        except UnicodeDecodeError:
            pass
    line = data.count(b"\n", 0, error.start) + 1
    raise InputError("this is not valid text; save the file as UTF-8", Place(name, line))


def read_text(path: Path, max_bytes: int) -> str:
    return decode(read_bytes(path, max_bytes), str(path))


def check_writable(path: Path) -> None:
    """Refuse now what would fail after the work is done."""
    try:
        folder = path.resolve().parent
        if path.is_dir():
            cause = "it is a folder"
        elif not folder.is_dir():
            cause = "its folder does not exist"
        elif not os.access(path if path.exists() and not path.is_file() else folder, os.W_OK):
            cause = "permission denied"
        else:
            return
    except (OSError, ValueError, RuntimeError):
        cause = "this is not a valid file name"
    raise InputError(f"cannot write the file: {cause}", Place(str(path)))


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace the file in one step, so that a failure leaves the old one whole."""
    data = content.encode() if isinstance(content, str) else content
    target = path.resolve()
    draft = target.parent / f".{secrets.token_hex(8)}.tmp"
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # A device or a pipe must not be replaced.
            return
        try:
            draft.write_bytes(data)
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write the file: {error.strerror}", Place(str(path))) from None

"""Asking git, in ways that only read."""

import os
import subprocess
from pathlib import Path

from verify.errors import InputError

# A hook sets these for the top of the tree, and they mislead git anywhere else.
_OF_A_HOOK = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")
_SECONDS = 300


def git(folder: Path, *arguments: str, feed: bytes = b"") -> bytes:
    environment = {name: value for name, value in os.environ.items() if name not in _OF_A_HOOK}
    try:
        done = subprocess.run(
            ["git", "-c", "core.fsmonitor=false", "--no-optional-locks", *arguments],
            cwd=folder,
            env=environment,
            input=feed,
            capture_output=True,
            timeout=_SECONDS,
        )
    except FileNotFoundError:
        raise InputError("git is not installed") from None
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        raise InputError(f"git could not be run: {error}") from None
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise InputError(f"git says: {said.removeprefix('fatal: ')}")
    return done.stdout


def top_of(folder: Path) -> Path | None:
    """The top of the working tree that holds this absolute folder."""
    return next((up for up in (folder, *folder.parents) if os.path.lexists(up / ".git")), None)

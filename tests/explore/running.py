"""A sweep in a process of its own, for the tests that kill something while it runs."""

import signal
import subprocess
import sys
import time
from contextlib import contextmanager

from verify.files import bundled

LONG = ["sweep", bundled("models") / "random_erm.toml", "--vary", "k=2..4", "--vary", "n=1..50"]


@contextmanager
def started(*arguments, **options):
    command = [sys.executable, "-m", *map(str, arguments)]
    # A shell starts its background jobs with Ctrl-C ignored.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return found


def rows_in(journal):
    return journal.read_bytes().count(b"\n") - 1 if journal.exists() else 0

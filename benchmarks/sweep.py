"""A long sweep on two workers against one, as whole commands. Exits 1 below the target.

Run it on a quiet machine with two free cores: python -m benchmarks.sweep
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from verify.files import bundled

TARGET = 1.7
SWEEP = [str(bundled("models") / "random_erm.toml"), "--vary", "k=8..12", "--vary", "n=1..40"]


def timed(jobs: int, output: Path) -> float:
    command = [sys.executable, "-m", "verify", "sweep", *SWEEP, "-o", str(output), "-j", str(jobs)]
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    subprocess.run(command, check=True, capture_output=True)
    seconds, after = time.monotonic() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"--jobs {jobs}: {seconds:5.1f} s, of CPU {cpu:5.1f} s", flush=True)
    return seconds


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        one, two = Path(folder, "one.csv"), Path(folder, "two.csv")
        ratio = timed(1, one) / timed(2, two)
        same, rows = one.read_bytes() == two.read_bytes(), one.read_bytes().count(b"\n") - 1
    print(f"{rows} rows; the tables {'are the same' if same else 'DIFFER'}")
    print(f"Two workers are {ratio:.2f} times as fast as one; the target is {TARGET}.")
    return 0 if same and ratio >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())

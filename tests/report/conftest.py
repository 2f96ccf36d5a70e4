import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
    """The run of `report --json` on claims of every kind, and its page."""
    page = tmp_path_factory.mktemp("report") / "awkward.html"
    source = Path(__file__).with_name("awkward.proof")
    command = [sys.executable, "-m", "verify", "report", source, "-o", page, "--json"]
    return subprocess.run(command, capture_output=True, text=True), page

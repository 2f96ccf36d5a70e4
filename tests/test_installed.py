"""The wheel, unpacked away from the clone, carries all that the audit needs."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

PROVED = ["eq16", "eq21", "eq22", "eq27", "eq32", "eq33", "eq28_repaired"]
REFUTED = ["eq28", "eq39_sign"]


def test_the_wheel_audits_the_paper_in_an_empty_folder(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path]
    subprocess.run(build, cwd=Path(__file__).parents[1], check=True, capture_output=True)
    site, empty = tmp_path / "site", tmp_path / "empty"
    empty.mkdir()
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    run = subprocess.run(
        [sys.executable, "-m", "verify", "check", "--json"],
        cwd=empty,
        env={**os.environ, "PYTHONPATH": str(site)},
        capture_output=True,
    )
    claims = {claim["id"]: claim for claim in json.loads(run.stdout)["claims"]}
    assert run.returncode == 0
    assert all(Path(claim["file"]).is_relative_to(site) for claim in claims.values())
    assert {claims[name]["verdict"] for name in PROVED} == {"proved"}
    assert {claims[name]["verdict"] for name in REFUTED} == {"refuted"}
    assert list((site / "verify/data/models").glob("*.toml"))

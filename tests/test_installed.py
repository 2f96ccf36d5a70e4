"""The wheel, unpacked away from the clone, carries all that the audit needs."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

THEOREMS = {"entropy_bound", "theorem1", "theorem2", "lemma3_repaired", "proposition1"}
TRUE_STEPS = {f"eq{number}" for number in (15, 16, 20, 21, 22, 26, 27, 32, 33, 34, 38, 40)}
FALSE_STEPS = {f"eq{number}" for number in (6, 14, 18, 28, 30, 36, 37)}
FALSE_STEPS |= {"lemma3", "eq39_sign", "eq39_decreasing"}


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

    def having(verdict):
        return {name for name, claim in claims.items() if claim["verdict"] == verdict}

    assert having("proved") >= THEOREMS | TRUE_STEPS
    assert having("refuted") == FALSE_STEPS
    assert having("broken") == {"theorem2_printed"}
    assert having("assumed") == {"lemma1", "positive_stability", "eq12", "binomial_counts"}
    assert having("unknown") == set()
    assert claims["theorem2"]["assumes"] == ["binomial_counts", "eq12", "lemma1"]

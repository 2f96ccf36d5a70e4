import os

import pytest

from verify.audit import runner

TRUE = "claim a\n show 1 < 2\n"


@pytest.mark.parametrize(
    ("name", "head"), [("littlestone.toml", ""), ("pyproject.toml", "[tool.littlestone]\n")]
)
def test_settings_are_found_upwards(cli, write, project, name, head):
    write(name, f'\ufeff{head}paths = ["proofs"]\r\n')
    write("proofs/a.proof", TRUE)
    write("deep/pyproject.toml", "[tool.other]\nkey = 1")
    os.chdir("deep")
    assert [claim["file"] for claim in cli("check", "--json").json["claims"]] == [
        "../proofs/a.proof"
    ]
    assert cli("report", "-o", "r.html", "--json").json["claims"][0]["cached"]
    assert (project / ".littlestone-cache").is_dir()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("timout = 3", "did you mean 'timeout'"),
        ("timeout = true", "a positive number"),
        ("timeout = inf", "a positive number"),
        ("jobs = 0", "a whole number"),
        ('cache = "no"', "true or false"),
        ("paths = []", "a list such as"),
        ('paths = ["gone.tex"]', "no file or folder 'gone.tex'"),
        ('paths = ["../x"]', "outside the project's folder"),
        ("paths = [paper]", "not valid TOML"),
    ],
)
def test_a_slip_is_an_error_at_its_line(cli, write, line, cause):
    write("pyproject.toml", f"[project]\nname = 'x'\n[tool.littlestone]\n{line}\n")
    run = cli("check")
    assert run.code == 2 and run.err.startswith("pyproject.toml:4:") and cause in run.err


def test_flags_win(cli, write):
    write("littlestone.toml", 'paths = ["a.proof"]\ntimeout = 1e-6\ncache = false')
    write("a.proof", "claim a\n real x\n show exp(x) > x")
    assert (cli("check").code, cli("check", "--timeout", 30).code) == (1, 0)
    assert not os.path.exists(".littlestone-cache")


@pytest.mark.parametrize("jobs", [1, 3])
def test_jobs_bounds_the_processes(cli, write, monkeypatch, jobs):
    write("a.proof", "".join(f"claim a{n}\n show {n} < 9\n" for n in range(6)))
    sizes, wait = [], runner.wait
    monkeypatch.setattr(runner, "wait", lambda on, **k: sizes.append(len(on)) or wait(on, **k))
    assert cli("check", "a.proof", "--jobs", jobs).code == 0
    assert max(sizes) == jobs
    assert cli("check", "a.proof", "--jobs", 0).code == 2

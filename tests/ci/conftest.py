import subprocess
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """An empty working folder, in which the cache is on."""
    (folder := tmp_path / "project").mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.delenv("LITTLESTONE_NO_CACHE")
    return folder


@pytest.fixture
def write():
    def save(name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")

    return save


@pytest.fixture
def git(project, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(project.parent / "no-config"))

    def run(*arguments):
        who = ["-c", "user.name=A", "-c", "user.email=a@example.org"]
        command = ["git", *who, *map(str, arguments)]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    run("init", "-b", "main")
    return run


@pytest.fixture
def commit(git):
    def everything():
        git("add", "-A")
        git("commit", "--allow-empty", "-m", "Edit")

    return everything

from pathlib import Path

import pytest


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a file in a fresh working folder, which has room beside it."""
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")

    def written(text, name="p.tex"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
        return name

    return written

"""The entry point for pytest. Every run of pytest loads it, so it imports next to nothing."""

from pathlib import Path

import pytest


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() not in (".proof", ".tex", ".ltx"):
        return None
    from verify.cli.pytest_items import collector_for

    return collector_for(file_path, parent)

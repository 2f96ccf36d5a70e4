import pytest

from verify import load_class


@pytest.fixture
def read(tmp_path):
    """Load a class from a file with this content."""

    def load(content, name="t.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load_class(name, relative_to=tmp_path, **options)

    return load

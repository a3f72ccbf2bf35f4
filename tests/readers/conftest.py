import pytest

from tests.readers.reading import as_bytes, reading


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
        return path

    return write


@pytest.fixture
def read_as(write):
    """Saves the content under a name, and reads it."""
    return lambda name, content, **options: reading(write(name, content), **options)

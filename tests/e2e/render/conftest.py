from collections.abc import Iterator

import pytest

from support.sources import FileServer


@pytest.fixture
def server() -> Iterator[FileServer]:
    started = FileServer()
    yield started
    started.stop()

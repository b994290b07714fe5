import pytest

from tests.packs.publisher import Publisher


@pytest.fixture
def publisher():
    server = Publisher()
    yield server
    server.stop()

import io

import pytest

from reshelf.history.harvest import Choices
from reshelf.history.importing import import_export
from reshelf.store import Store
from reshelf_scrapers import Registry


@pytest.fixture(scope="session")
def scrapers(tmp_path_factory):
    return Registry(tmp_path_factory.mktemp("scrapers"))


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path / "reshelf.db")
    yield store
    store.db.close()


@pytest.fixture
def load(store, scrapers):
    """Imports text or bytes, and gives the summary."""

    def run(data, name="export.csv", **choices):
        data = data.encode() if isinstance(data, str) else data
        return import_export(store, scrapers, io.BytesIO(data), name, Choices(**choices))

    return run

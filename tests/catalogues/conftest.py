import pytest

from tests.catalogues.film_files import Mirror, all_files


@pytest.fixture(autouse=True)
def mirror(home, monkeypatch):
    """Stands in for every outside address, so that no test can reach one."""
    server = Mirror(all_files())
    monkeypatch.setenv("RESHELF_CATALOGUE_MIRROR", server.address)
    monkeypatch.setenv("RESHELF_TMDB_API", server.address)
    yield server
    server.stop()

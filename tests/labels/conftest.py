import pytest

from reshelf.labels import embedder
from tests.film_site import FilmSite


@pytest.fixture
def other_site(home):
    films = FilmSite().install(home)
    yield films
    films.stop()


@pytest.fixture
def model(home):
    link_model(home / "models")


def link_model(models):
    """Installs the model from Hugging Face's cache on this machine, or skips."""
    hub = pytest.importorskip("huggingface_hub")
    for name in embedder.FILES:
        cached = hub.try_to_load_from_cache(embedder.REPOSITORY, name, revision=embedder.REVISION)
        if not isinstance(cached, str):
            pytest.skip("the titles model is not in Hugging Face's cache")
        link = models / embedder.FOLDER / name
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(cached)

import os
import subprocess
import sys

import pytest

import tests.loopback  # noqa: F401


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A Reshelf home of the test's own, for this process and the commands that it runs."""
    for name in [name for name in os.environ if name.startswith("RESHELF_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("RESHELF_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def live(home):
    from tests.live import live_service

    with live_service(home) as running:
        yield running


@pytest.fixture
def site(home):
    from tests.film_site import FilmSite

    films = FilmSite().install(home)
    yield films
    films.stop()


@pytest.fixture
def reshelf(home):
    """Runs the command, and checks its exit status."""

    def run(*arguments, status=0, **options):
        command = [sys.executable, "-m", "reshelf", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run

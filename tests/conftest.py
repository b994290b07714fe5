import os
import subprocess
import sys

import pytest

from reshelf_scrapers import is_loopback


def refuse_other_hosts(event, arguments):
    """Some routes download things, and a fuzzer will call them. Tests reach loopback only."""
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    name = host.decode() if isinstance(host, bytes) else host
    if name and name != "::1" and not is_loopback(name):
        raise ConnectionRefusedError(f"tests may not reach {name}")


sys.addaudithook(refuse_other_hosts)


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

"""One service for each home, however many browsers ask for it.

The files are in the home's `run` folder:

    start.lock      held while a service is being started or replaced
    service.lock    held by the service for as long as it lives
    service.json    its address and token; deleting it asks a background service to stop
    *.user          held by each browser's host, the log-in process, and a command that waits

A background service is one that the host started, not `reshelf serve`.
"""

import hashlib
import itertools
import json
import os
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from reshelf.desktop.locks import hold, is_held
from reshelf.desktop.processes import python_command, start_detached
from reshelf.errors import Unavailable
from reshelf.home import Home, write_private

START_SECONDS = 120  # the first start after an upgrade compiles the code, and may migrate the store
STOP_SECONDS = 15
_POLL_SECONDS = 0.01
_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")
_CERTIFICATES = ("SSL_CERT_FILE", "SSL_CERT_DIR")


class Running(NamedTuple):
    address: str
    token: str  # accepted by this run alone, so it is worth nothing to the port's next owner
    pid: int
    background: bool
    build: str
    settings: str  # a hash, as a proxy's address may hold a password


def build() -> str:
    """A fingerprint of the installed files. A reinstall changes it even if the version stays."""
    package = Path(__file__).parents[1]
    stamps = []
    # In a checkout, the extension lies outside the package.
    for root in (package, package.with_name("reshelf_scrapers"), package.parents[1] / "extension"):
        for folder, subfolders, names in os.walk(root):
            subfolders[:] = [name for name in subfolders if name not in ("__pycache__", "fixtures")]
            for name in names:
                with suppress(FileNotFoundError):  # an upgrade is under way
                    status = os.stat(f"{folder}/{name}")  # noqa: PTH116 (thrice as fast)
                    stamps.append((name, status.st_mtime_ns, status.st_size))
    return _digest(sorted(stamps))


def settings_in(environment: Mapping[str, str]) -> dict[str, str]:
    """The variables that change what the service does."""
    return {
        name: value
        for name, value in environment.items()
        if name.upper() in _PROXIES + _CERTIFICATES
        or (name.startswith("RESHELF_") and name != "RESHELF_HOME")
    }


def running(home: Home) -> Running | None:
    if not is_held(home.run / "service.lock"):
        return None
    try:
        return Running(**json.loads((home.run / "service.json").read_bytes()))
    except (FileNotFoundError, PermissionError, TypeError):  # starting, stopping, or outdated
        return None


def running_like_this_process(home: Home) -> Running | None:
    """The service, if it has our code and settings, and so would give the answers that we would."""
    found = running(home)
    same = found and (found.settings, found.build) == (_settings_digest(), build())
    return found if same else None


def ensure_running(home: Home, settings: Mapping[str, str]) -> Running:
    """Start a background service if there is none, or if it is from before an upgrade."""
    with _starting(home):
        found = running(home)
        if found and not (found.background and found.build != build()):
            return found
        _stop_background(home)
        environment = {**os.environ, **settings, "RESHELF_HOME": str(home.root)}
        log = home.run / "service.log"
        log.touch(mode=0o600)
        with log.open("wb") as output:
            child = start_detached(python_command("reshelf.api.background"), environment, output)
        deadline = time.monotonic() + START_SECONDS
        while not (found := running(home)):
            if child.poll() is not None or time.monotonic() > deadline:
                child.kill()
                lines = log.read_text("utf-8", "replace").strip().splitlines()
                cause = lines[-1] if lines else f"see {log}"
                raise Unavailable(f"the service could not start: {cause}")
            time.sleep(_POLL_SECONDS)
        return found


def stop_background(home: Home) -> None:
    with _starting(home):
        _stop_background(home)


@contextmanager
def service_role(home: Home, background: bool) -> Iterator[Callable[[str, str], None]]:
    """Make this process the home's service. Yields `publish(address, token)`, to call when ready.

    A service that is run by hand replaces a background one. A second one run by hand serves too,
    but browsers keep to the first.
    """
    record, loaded = home.run / "service.json", build()
    with ExitStack() as starting, ExitStack() as serving:
        if not background:  # otherwise the host holds the lock for us
            starting.enter_context(_starting(home))
            _stop_background(home)
        first = running(home) is None and serving.enter_context(hold(home.run / "service.lock", 1))
        if background and not first:
            raise Unavailable("another service is running")
        if first:
            serving.callback(_delete, record)

        def publish(address: str, token: str) -> None:
            found = Running(address, token, os.getpid(), background, loaded, _settings_digest())
            with starting:  # which ends here
                if first:
                    write_private(record, json.dumps(found._asdict()).encode())

        yield publish


def is_asked_to_stop(home: Home) -> bool:
    return not (home.run / "service.json").exists()


@contextmanager
def using_service(home: Home, user: str) -> Iterator[None]:
    """Keep a background service from leaving. `user` is a browser family, or a command."""
    for slot in itertools.count():
        with hold(home.run / f"{user}-{slot}.user", 0) as taken:
            if taken:
                yield
                return


def users(home: Home) -> dict[str, bool]:
    """Each kind of user that there has been since setup, and whether one is there now."""
    found: dict[str, bool] = {}
    for path in home.run.glob("*.user"):
        user = path.stem.rpartition("-")[0]
        found[user] = found.get(user) or is_held(path)
    return found


@contextmanager
def _starting(home: Home) -> Iterator[None]:
    with hold(home.run / "start.lock", START_SECONDS + STOP_SECONDS) as taken:
        if not taken:
            raise Unavailable("another process is still starting the service")
        yield


def _stop_background(home: Home) -> None:
    """Afterwards, either a service that was run by hand is there or no record of any is."""
    deadline, pid = time.monotonic() + STOP_SECONDS, None
    while True:
        found = running(home)
        if found and not found.background:
            return
        pid = found.pid if found else pid
        _delete(home.run / "service.json")
        if not is_held(home.run / "service.lock"):
            return
        if time.monotonic() > deadline:
            process = f" (process {pid})" if pid else ""
            raise Unavailable(f"the earlier service{process} does not stop; end it and try again")
        time.sleep(_POLL_SECONDS)


def _delete(path: Path) -> None:
    with suppress(FileNotFoundError, PermissionError):  # Windows refuses while it is being read
        path.unlink()


def _settings_digest() -> str:
    return _digest(sorted(settings_in(os.environ).items()))


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]

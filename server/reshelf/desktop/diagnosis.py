"""`doctor`'s checks of each link from a browser to the service."""

import io
import json
import subprocess
from collections.abc import Iterator
from typing import NamedTuple

from reshelf.desktop import client, host, lifecycle, login, registration
from reshelf.desktop.browsers import BROWSERS
from reshelf.desktop.record import Record, read_record
from reshelf.desktop.setup import Installation, installations
from reshelf.errors import ReshelfError
from reshelf.home import Home

_REPAIR = "run `reshelf setup` again"


class Link(NamedTuple):
    name: str
    text: str
    broken: bool = False


def check_links(home: Home) -> Iterator[Link]:
    record = read_record(home)
    if record is None:
        yield Link("Browsers", "not set up; `reshelf setup` lets them start the service")
        return
    for each in installations(home, [BROWSERS[name] for name in record.browsers]):
        yield _check_browser(home, record, each)
    yield _check_host(home, record)
    if record.at_login:
        there = login.has_entry()
        text = "starts the service" if there else f"its entry is gone; {_REPAIR}"
        yield Link("Log-in", text, not there)


def _check_browser(home: Home, record: Record, installation: Installation) -> Link:
    browser, folder, title = installation.browser, installation.folder, installation.title
    if not (folder / "manifest.json").exists():
        return Link(title, f"the extension is missing from {folder}; {_REPAIR}", True)
    launcher = registration.registered_launcher(browser)
    if launcher != registration.launcher_path(home):
        fault = f"it would run {launcher}" if launcher else "the host is not registered"
        return Link(title, f"{fault}; {_REPAIR}", True)
    # The host cannot tell Chrome from Edge or Brave, so this is about any browser of the family.
    connected = lifecycle.users(home).get(browser.family)
    if connected is not None:
        return Link(title, f"registered; an extension {'is' if connected else 'was'} connected")
    if installation.sandbox and not record.at_login:
        return Link(title, "may be unable to run the host; `reshelf setup --at-login`, then pair")
    return Link(title, f"registered; no extension has connected yet: load {folder}")


def _check_host(home: Home, record: Record) -> Link:
    """Runs the host as a browser does, which starts the service for a few seconds."""
    command = [str(registration.launcher_path(home)), next(iter(record.callers))]
    try:
        done = subprocess.run(command, input=host.encode_message("doctor"), capture_output=True)
    except OSError as error:
        return Link("Host", f"cannot be run ({error.strerror}); {_REPAIR}", True)
    message = host.read_message(io.BytesIO(done.stdout))
    if message is None:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return Link("Host", f"does not answer ({cause}); {_REPAIR}", True)
    reply = json.loads(message)
    if "error" in reply:
        return Link("Host", reply["error"], True)
    try:
        client.call(reply["address"], reply["token"], "GET", "/v1/browsers")
    except (ReshelfError, OSError) as error:
        return Link("Host", f"answers, but the service does not take its token: {error}", True)
    return Link("Host", "starts the service when a browser asks, and gives a working token")

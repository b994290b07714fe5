"""Setting Reshelf up for the reader's browsers, and undoing that."""

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from reshelf.app import extension
from reshelf.desktop import keeper, lifecycle, login, registration
from reshelf.desktop.browsers import BROWSERS, Browser, find_browsers
from reshelf.desktop.processes import start_detached
from reshelf.desktop.record import Record, read_record, write_record
from reshelf.home import Home

# The ids that Chrome's and Edge's stores give the extension go here, once it is published.
STORE_IDS: tuple[str, ...] = ()
PAGE_NAME = "reshelf-setup.html"


@dataclass(frozen=True)
class Installation:
    """One copy of a browser, and the folder that it is to load the extension from."""

    browser: Browser
    folder: Path
    sandbox: str | None = None  # Snap or Flatpak

    @property
    def title(self) -> str:
        return f"{self.browser.title} ({self.sandbox})" if self.sandbox else self.browser.title


def installations(home: Home, browsers: Sequence[Browser]) -> list[Installation]:
    """A browser that was not found is taken to be an ordinary program."""
    found = []
    for browser in browsers:
        sandboxes = browser.sandboxes()
        if browser.is_installed() or not sandboxes:
            found.append(Installation(browser, extension.default_folder(home, browser.family)))
        for kind, readable in sandboxes.items():
            found.append(Installation(browser, readable / "reshelf-extension", kind))
    return found


def readable_folder(home: Home, family: extension.Family) -> Path:
    """The usual folder for the extension, unless every browser of the family is in a sandbox."""
    usual = extension.default_folder(home, family)
    browsers = [each for each in find_browsers() if each.family == family]
    folders = [each.folder for each in installations(home, browsers)]
    return folders[0] if folders and usual not in folders else usual


def set_up(home: Home, browsers: Sequence[Browser], at_login: bool | None) -> list[Installation]:
    """Adds to an earlier setup. With `at_login` None, that choice stays as it was."""
    earlier = read_record(home) or Record([], {}, {}, False)
    names = [
        name for name, each in BROWSERS.items() if each in browsers or name in earlier.browsers
    ]
    callers = {f"chrome-extension://{id}/": "chromium" for id in STORE_IDS}
    callers[extension.firefox_id()] = "firefox"
    for each in installations(home, [BROWSERS[name] for name in names]):
        extension.write_folder(home, each.browser.family, each.folder)
        if each.browser.family == "chromium":
            callers[registration.chromium_origin(each.folder)] = "chromium"

    at_login = earlier.at_login if at_login is None else at_login
    record = Record(names, callers, lifecycle.settings_in(os.environ), at_login)
    write_record(home, record)
    registration.write_launcher(home)
    for name in names:  # in a sandbox too: Snap's Firefox reaches the host through a portal
        registration.register(home, BROWSERS[name], callers)
    if record.settings != earlier.settings:
        lifecycle.stop_background(home)
    if at_login:
        login.add_entry(keeper.command(home))
        start_detached(keeper.command(home))
    elif earlier.at_login:
        login.remove_entry()
    return installations(home, browsers)


def remove(home: Home) -> None:
    """History, rules, labels, the cache and the reader's scrapers stay."""
    record = read_record(home)
    for browser in BROWSERS.values():
        registration.unregister(home, browser)
    if record and record.at_login:
        login.remove_entry()
    (home.host / "setup.json").unlink(missing_ok=True)  # first, so that no host starts a service
    lifecycle.stop_background(home)
    for folder in extension.written_folders(home):
        shutil.rmtree(folder)
        folder.with_name(PAGE_NAME).unlink(missing_ok=True)
    # Windows keeps the files that a host still has open.
    for folder in (home.root / "extension", home.host):
        shutil.rmtree(folder, ignore_errors=True)
    for path in home.run.glob("*.user"):
        with suppress(OSError):
            path.unlink()

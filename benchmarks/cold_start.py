"""From a stopped service to the first shelf in a real browser, after `reshelf setup`."""

import argparse
import os
import tempfile
from pathlib import Path
from statistics import median

import pytest

from benchmarks.report import header, row, verdict
from reshelf.app.service import Service
from reshelf.rules import parse_rules
from tests.desktop.machine import new_machine
from tests.desktop.test_browsers import start
from tests.film_site import FilmSite

TARGET_MS = 1500
NO_OLD = {"quotas": [{"attribute": "year", "max": 1989, "at_most": 0}]}
# The page's clock starts when the navigation does.
DRAWN = "shown('.shelf .line').length && /added|left out/.test(line()) && performance.now()"


def measure(name, folder, rounds):
    with pytest.MonkeyPatch.context() as patch, new_machine(folder, patch) as machine:
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        machine.install()
        site = FilmSite().install(machine.home.root)
        with Service.open() as service:
            service.store.rules.set(site.host, parse_rules(NO_OLD))
        with start(name, machine, machine.set_up("--browser", name)) as browser:
            browser.tab_at("welcome.html").element("one('.sites li')")

            def first_shelf(film):
                tab = browser.open(site.url(film))
                milliseconds = tab.wait(DRAWN)
                tab.page.close() if name == "chromium" else tab.go("about:blank")
                return milliseconds

            stopped, running = [], []
            for turn in range(rounds):
                running.append(first_shelf(turn * 10 % 59 + 1))
                machine.kill_service()
                stopped.append(first_shelf((turn * 10 + 5) % 59 + 1))
        site.stop()
    cold = median(stopped)
    spread = f"{min(stopped):.0f} to {max(stopped):.0f}"
    row(name, f"{median(running):.0f}", f"{cold:.0f} ({spread})", verdict(cold < TARGET_MS))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--only", choices=["chromium", "firefox"])
    arguments = parser.parse_args()
    header("browser", "service running, ms", "service killed, ms", f"under {TARGET_MS}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in [arguments.only] if arguments.only else ["chromium", "firefox"]:
            measure(name, Path(scratch, name), arguments.rounds)
    print(f"\nLoad average: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores.")


if __name__ == "__main__":
    main()

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest

from reshelf.demo import demo_site
from tests.browser.tab import eventually
from tests.manual import examples


@pytest.fixture(autouse=True)
def earlier_run(home):
    """Keeps these tests off the usual port, where the reader's own demo may be running."""
    with demo_site() as demo:
        demo.install_scraper(home / "scrapers")
    return demo


@contextmanager
def running_demo(*options, **environment):
    """The addresses that `reshelf demo` prints, by their names."""
    command = [sys.executable, "-m", "reshelf", "demo", "--port", "0", *options]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | environment
    ) as process:
        try:
            lines = [process.stdout.readline().split(":", 1) for _ in range(3)]
            addresses = {name: address.strip() for name, address in lines}
            httpx.get(f"{addresses['Service']}/healthz", trust_env=False, timeout=60)
            yield addresses
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait() == 0


def years(reshelf, demo):
    shelf = json.loads(reshelf("recommend", f"{demo['Demo site']}/film/589", "--json").stdout)
    return [item["attributes"]["year"] for item in shelf["items"]]


def test_another_terminal_gets_the_starter_list_and_a_second_demo_upsets_nothing(reshelf):
    with running_demo("--no-browser") as demo:
        port = urlsplit(demo["Service"]).port
        assert "in use" in reshelf("demo", "--no-browser", "--port", port, status=1).stderr
        assert sorted(year < 1990 for year in years(reshelf, demo)) == [False] * 5 + [True] * 5


def test_the_site_keeps_its_port_and_the_readers_rules(reshelf, live, earlier_run):
    live.client.put(f"/v1/rules/{earlier_run.site}", json={"k": 3}).raise_for_status()
    with running_demo("--no-browser") as demo:
        assert demo["Demo site"] == earlier_run.url
        assert len(years(reshelf, demo)) == 3


def test_the_opened_and_the_printed_link_both_sign_in_at_terminator_2(tmp_path):
    opened, browser = tmp_path / "opened", tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\nprintf %s "$1" > "{opened}"\n')
    browser.chmod(0o700)
    with running_demo(BROWSER=str(browser)) as demo:
        link = eventually(lambda: opened.exists() and opened.read_text(), "the browser to open")
        for each in (link, demo["Dashboard"]):
            given = parse_qs(urlsplit(each).fragment)
            assert given["url"] == [f"{demo['Demo site']}/film/589"]
            code = {"code": given["code"][0]}
            reply = httpx.post(f"{demo['Service']}/signin", json=code, trust_env=False)
            assert reply.json()["token"]


def test_the_manuals_commands_run_against_the_demo(reshelf, tmp_path):
    start, others = examples("dashboard.md", "sh")
    assert start.strip() == "reshelf demo"
    with running_demo("--no-browser") as demo:
        for line in others.replace("http://127.0.0.1:7375", demo["Demo site"]).splitlines():
            reshelf(*line.split()[1:], cwd=tmp_path)

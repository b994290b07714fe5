import json
import subprocess
import zipfile
from pathlib import Path

import pytest

from reshelf.app.extension import SOURCE
from reshelf.home import Home
from reshelf_scrapers import Registry
from tests.browser.chromium import NODE_MODULES


@pytest.fixture(autouse=True)
def no_sandboxed_browsers(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))


def test_the_folder_points_at_the_service_that_ran_last(reshelf, home):
    folder = Path(reshelf("extension").stdout.removesuffix("\n"))
    assert folder.is_relative_to(home)
    assert "scripts" not in json.loads((folder / "manifest.json").read_text())["background"]
    assert all(path.stat().st_mode & 0o077 == 0 for path in home.rglob("*"))

    (folder / "content" / "retired.js").touch()
    Home().note_address("http://127.0.0.1:9123")
    assert reshelf("extension", "--browser", "Chromium").stdout == f"{folder}\n"
    assert json.loads((folder / "service.json").read_text())["address"] == "http://127.0.0.1:9123"
    assert not (folder / "content" / "retired.js").exists()


def test_refusals(reshelf):
    reshelf("extension", "--browser", "lynx", status=2)
    Home().note_address("http://[::1]:7374")
    assert "can reach only" in reshelf("extension", status=1).stderr


def test_a_zip_holds_nothing_of_this_machine(reshelf):
    first = Path(reshelf("extension", "--zip").stdout.strip())
    content = first.read_bytes()
    Home().note_address("http://127.0.0.1:9123")
    assert Path(reshelf("extension", "--zip").stdout.strip()).read_bytes() == content
    assert "worker/main.js" in zipfile.ZipFile(first).namelist()


@pytest.mark.parametrize("browser", ["chromium", "firefox"])
def test_web_ext_finds_no_error_in_the_zip(reshelf, browser):
    program = NODE_MODULES / ".bin" / "web-ext"
    if not program.exists():
        pytest.skip("web-ext is missing: run npm ci")
    archive = reshelf("extension", "--zip", "--browser", browser).stdout.strip()
    command = [program, "lint", "--no-config-discovery", "--output=json", "--source-dir", archive]
    report = json.loads(subprocess.run(command, capture_output=True, text=True).stdout)
    assert report["errors"] == []


def test_the_extension_names_no_site(tmp_path):
    text = "".join(path.read_text() for path in SOURCE.rglob("*.*") if path.suffix != ".png")
    hosts = [host for scraper in Registry(tmp_path).all() for host in scraper.hosts]
    assert hosts
    assert [host for host in hosts if host.removeprefix("www.") in text] == []

"""`reshelf setup`, `--remove`, `--at-login`, and `doctor`'s checks of them."""

import json
import plistlib
import shutil
import sys
from pathlib import Path

import pytest

from reshelf.desktop import keeper, lifecycle, login, registration
from reshelf.desktop.browsers import BROWSERS
from tests.desktop.machine import WINDOWS, wait_until
from tests.manual import examples

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="about Linux")

# From each browser's documents or source: see reshelf.desktop.browsers.
HOSTS = {
    "chrome": (".config/google-chrome", "Google/Chrome", r"Google\Chrome"),
    "chromium": (".config/chromium", "Chromium", "Chromium"),
    "edge": (".config/microsoft-edge", "Microsoft Edge", r"Microsoft\Edge"),
    "brave": (".config/BraveSoftware/Brave-Browser", "Google/Chrome", r"Google\Chrome"),
    "firefox": (".mozilla", "Mozilla", "Mozilla"),
}


def documented_folder(machine, name, platform):
    linux, mac, _ = HOSTS[name]
    if platform == "darwin":
        return machine.folder / "Library/Application Support" / mac / "NativeMessagingHosts"
    last = "native-messaging-hosts" if name == "firefox" else "NativeMessagingHosts"
    return machine.folder / linux / last


def manifest_of(machine, name):
    """What the browser would find, or None."""
    try:
        if WINDOWS:
            import winreg

            key = rf"SOFTWARE\{HOSTS[name][2]}\NativeMessagingHosts\reshelf"
            path = Path(winreg.QueryValue(winreg.HKEY_CURRENT_USER, key))
        else:
            path = documented_folder(machine, name, sys.platform) / "reshelf.json"
        return json.loads(path.read_bytes())
    except FileNotFoundError:
        return None


@pytest.fixture
def no_browsers(monkeypatch, tmp_path):
    if sys.platform == "linux":
        monkeypatch.setenv("PATH", str(tmp_path))


def test_each_browser_finds_the_host_until_setup_is_removed(machine):
    (machine.home.scrapers / "mine.txt").write_text("the reader's own")
    folders = {name: machine.set_up("--browser", name.title()) for name in HOSTS}
    for name, folder in folders.items():
        manifest, extension = manifest_of(machine, name), (folder / "manifest.json").read_text()
        assert Path(manifest["path"]).is_file()
        if name == "firefox":
            assert [each in extension for each in manifest["allowed_extensions"]] == [True]
        else:
            assert manifest["allowed_origins"] == [registration.chromium_origin(folder)]

    host = machine.host()
    assert "token" in host.ask()
    machine.run("setup", "--remove")
    assert machine.service() is None
    assert host.receive() is None
    assert [manifest_of(machine, name) for name in HOSTS] == [None] * 5
    assert not any(folder.exists() for folder in folders.values())
    assert machine.home.database.exists()
    assert (machine.home.scrapers / "mine.txt").exists()


def test_the_folders_on_macos_are_the_documented_ones(machine):
    for name, browser in BROWSERS.items():
        assert browser.hosts_folder("darwin") == documented_folder(machine, name, "darwin")


def test_it_finds_the_browsers_that_have_profiles(machine, no_browsers):
    for name, marker in (("edge", "Local State"), ("firefox", "Profiles")):
        (BROWSERS[name].data_folder() / marker).mkdir(parents=True)
    assert machine.set_up().name == "chromium"
    assert [name for name in HOSTS if manifest_of(machine, name)] == ["edge", "firefox"]


def test_with_no_browser_it_says_how_to_pair(machine, no_browsers):
    said = machine.run("setup", "--no-browser").stderr
    assert "No browser was found" in said
    assert "--at-login" in said


@linux_only
@pytest.mark.parametrize("sandbox", ["snap/chromium", ".var/app/org.chromium.Chromium"])
def test_a_browser_in_a_sandbox_gets_a_folder_that_it_can_read(machine, no_browsers, sandbox):
    (machine.folder / sandbox).mkdir(parents=True)
    written = Path(machine.run("extension").stdout.strip())
    done = machine.run("setup", "--no-browser")
    assert written.is_relative_to(machine.folder / sandbox)
    assert done.stdout == f"{written}\n"
    assert "--at-login" in done.stderr
    machine.run("setup", "--remove")
    assert not written.exists()


@linux_only
def test_it_opens_a_page_that_names_the_folder(machine, monkeypatch, tmp_path):
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho noise\necho "$1" > {tmp_path}/opened\n')
    browser.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(browser))
    [folder] = machine.run("setup", "--browser", "brave").stdout.splitlines()
    page = Path(folder).with_name("reshelf-setup.html")
    opened = tmp_path / "opened"
    assert wait_until(lambda: opened.exists() and opened.read_text().strip()) == page.as_uri()
    for part in (folder.replace("'", "&#x27;"), "brave://extensions", "Leave Developer mode on"):
        assert part in page.read_text()


@linux_only
def test_the_guides_commands(machine, monkeypatch):
    monkeypatch.setenv("BROWSER", "true")
    set_up, remove = (block.split()[1:] for block in examples("guide.md", "sh")[:2])
    folder = Path(machine.run(*set_up).stdout.strip())
    assert (folder / "manifest.json").exists()
    machine.run(*remove)
    assert not folder.exists()


@linux_only
def test_dashboard_starts_the_service_for_a_browser_that_is_closed(machine, monkeypatch):
    monkeypatch.setenv("BROWSER", "true")
    machine.set_up("--browser", "chrome")
    assert machine.run("dashboard").stdout.startswith(f"{machine.service().address}/#code=")


def test_a_copy_of_the_home_leaves_the_originals_setup_alone(machine, monkeypatch):
    folder = machine.set_up("--browser", "chrome")
    copy = shutil.copytree(machine.home.root, machine.folder / "copy")
    with monkeypatch.context() as patch:
        patch.setenv("RESHELF_HOME", str(copy))
        machine.run("setup", "--remove")
    assert folder.exists()
    assert manifest_of(machine, "chrome")


def test_at_login_keeps_a_service_running_until_it_is_undone(machine):
    machine.set_up("--browser", "firefox", "--at-login")
    assert login.has_entry()
    first = wait_until(machine.service)
    machine.kill_service()
    assert wait_until(machine.service).token != first.token
    machine.set_up("--no-at-login")
    assert not login.has_entry()
    wait_until(lambda: lifecycle.users(machine.home) == {"login": False})


def test_the_log_in_entries_hold_the_command_whole(machine):
    command = keeper.command(machine.home)
    assert plistlib.loads(login.launch_agent(command))["ProgramArguments"] == command
    line = login.desktop_entry(["/a b/python", r"100% \ $x"]).decode().partition("Exec=")[2]
    assert line == r'"/a b/python" "100%% \\\\ \\$x"' + "\n"


def test_doctor_checks_each_link(machine):
    assert "not set up" in machine.run("doctor").stdout
    folder = machine.set_up("--browser", "edge")
    report = machine.run("doctor").stdout
    assert "no extension has connected yet" in report
    assert "gives a working token" in report

    launcher = registration.launcher_path(machine.home)
    launcher.write_bytes(launcher.read_bytes().replace(b"desktop.host", b"desktop.gone"))
    registration.unregister(machine.home, BROWSERS["edge"])
    report = machine.run("doctor", status=1).stdout
    assert "the host is not registered" in report
    assert "does not answer" in report
    shutil.rmtree(folder)
    assert "the extension is missing" in machine.run("doctor", status=1).stdout

    machine.set_up("--browser", "edge")
    machine.run("doctor")

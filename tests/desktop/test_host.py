"""The native-messaging host, and the life of the service that it starts."""

import socket
import sqlite3
import subprocess
from contextlib import closing, suppress

import psutil
import pytest

from reshelf.desktop import lifecycle
from reshelf.home import DEFAULT_PORT
from tests.desktop.machine import end, wait_until


@pytest.fixture(autouse=True)
def folder(machine):
    return machine.set_up("--browser", "chromium")


def is_alive(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def test_browsers_that_start_at_once_get_one_service_which_leaves_after_the_last(machine):
    hosts = [machine.host() for _ in range(4)]
    for host in hosts:
        host.send()
    replies = [host.receive() for host in hosts]
    assert replies == [replies[0]] * 4
    assert machine.call(replies[0], "GET", "/v1/browsers").json() == ["firefox"]

    service = machine.service()
    for host in hosts[:3]:
        host.close()
    assert lifecycle.users(machine.home) == {"firefox": True}
    assert hosts[3].ask() == replies[0]
    hosts[3].close()
    wait_until(lambda: not is_alive(service.pid))
    assert machine.service() is None


def test_another_extension_gets_no_token_and_starts_nothing(machine):
    for caller in (f"chrome-extension://{'a' * 32}/", "other@example.org"):
        host = machine.host(caller)
        with suppress(OSError):
            host.send()
        assert host.receive() is None
        assert host.process.wait() == 1
    assert not (machine.home.run / "service.log").exists()


def test_a_killed_service_is_replaced_and_its_token_is_worthless(machine):
    host = machine.host()
    first = host.ask()
    machine.kill_service()
    second = host.ask()
    assert machine.call(second, "GET", "/v1/rules").status_code == 200
    assert machine.call(second | {"token": first["token"]}, "GET", "/v1/rules").status_code == 401
    usual = second | {"token": machine.run("token").stdout.strip()}
    assert machine.call(usual, "GET", "/v1/rules").status_code == 200


def test_it_takes_another_port_if_the_usual_one_is_busy(machine, folder):
    with closing(socket.socket()) as other:
        with suppress(OSError):  # busy already
            other.bind(("127.0.0.1", DEFAULT_PORT))
            other.listen()
        reply = machine.host().ask()
    assert not reply["address"].endswith(f":{DEFAULT_PORT}")
    assert machine.call(reply, "GET", "/v1/rules").status_code == 200
    assert reply["address"] in (folder / "service.json").read_text()


def test_it_gives_way_to_serve_and_comes_back_afterwards(machine):
    host = machine.host()
    first, background = host.ask(), machine.service()
    port = first["address"].rpartition(":")[2]
    command = [machine.python, "-m", "reshelf", "serve", "--port", port]
    serve = machine.start(command, stderr=subprocess.PIPE)
    assert first["address"].encode() in serve.stderr.readline()
    wait_until(lambda: not is_alive(background.pid))
    assert machine.call(host.ask(), "GET", "/v1/rules").status_code == 200
    assert not machine.service().background

    machine.kill_service()
    end(serve.pid)
    assert machine.call(host.ask(), "GET", "/v1/rules").status_code == 200
    assert machine.service().background


def test_an_upgrade_renews_the_host_the_service_and_the_extension(machine, folder):
    machine.install()
    machine.set_up()
    host = machine.host()
    first = host.ask()
    machine.upgrade("9.9.9")
    assert host.receive() is None  # it has left, so the extension connects again
    second = machine.host().ask()
    assert second["token"] != first["token"]
    assert machine.call(second, "GET", "/v1/rules").status_code == 200
    assert "9.9.9" in (folder / "manifest.json").read_text()


def test_a_service_that_cannot_start_says_why(machine):
    with closing(sqlite3.connect(machine.home.database)) as store:
        store.execute("PRAGMA user_version = 999")
    assert "newer" in machine.host().ask()["error"]


def test_the_service_has_the_settings_of_the_shell_that_ran_setup(machine, monkeypatch):
    monkeypatch.setenv("RESHELF_TOKEN", "chosen-in-the-shell")
    machine.set_up()
    monkeypatch.delenv("RESHELF_TOKEN")
    reply = machine.host().ask() | {"token": "chosen-in-the-shell"}
    assert machine.call(reply, "GET", "/v1/rules").status_code == 200

"""The guard of `tests/loopback`. Its audit events are raised by hand, so nothing is contacted."""

import os
import subprocess
import sys

import pytest

from tests.loopback import python_path

OTHERS = ["films.example", b"films.example", "localhost.example", "192.0.2.1", "2001:db8::1"]
LOOPBACK = ["127.0.0.1", b"127.0.0.2", "::1", "localhost", "films.localhost", None]
CONNECT = "import sys; sys.audit('socket.connect', None, ('192.0.2.1', 80))"


def events(host):
    return [
        ("socket.getaddrinfo", host, 80, 0, 0, 0),
        ("socket.gethostbyname", host),
        ("socket.connect", None, (host, 80)),
        ("socket.sendto", None, (host, 53)),
    ]


def test_only_loopback_is_let_through():
    for host in LOOPBACK:
        for event in events(host):
            sys.audit(*event)
    for host in OTHERS:
        for event in events(host):
            with pytest.raises(ConnectionRefusedError):
                sys.audit(*event)


@pytest.mark.parametrize(
    "script",
    [CONNECT, f"import subprocess, sys; subprocess.run([sys.executable, '-P', '-c', {CONNECT!r}])"],
    ids=["child", "grandchild"],
)
def test_other_processes_are_guarded_too(script, tmp_path):
    for environment in (None, os.environ | {"PYTHONPATH": python_path(tmp_path)}):
        command = [sys.executable, "-c", script]
        done = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True)
        assert b"tests may not reach 192.0.2.1" in done.stderr

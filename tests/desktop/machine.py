"""A new user's machine: a home folder of its own, and a copy of Reshelf that a test can upgrade."""

import json
import os
import shutil
import site
import subprocess
import sys
import sysconfig
import time
import venv
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
import psutil

import reshelf
import reshelf_scrapers
from reshelf.app.extension import SOURCE
from reshelf.desktop import host, lifecycle, registration
from reshelf.desktop.record import read_record
from reshelf.home import Home

WINDOWS = sys.platform == "win32"


def wait_until(probe, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := probe()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return value


def user_environment(folder):
    """The variables that put every per-user path under `folder`. None unsets one."""
    unset = [name for name in os.environ if name.startswith(("RESHELF_", "XDG_", "CHROME_"))]
    return dict.fromkeys(unset) | {
        "HOME": str(folder),
        "USERPROFILE": str(folder),
        "LOCALAPPDATA": str(folder / "AppData" / "Local"),
        "RESHELF_HOME": str(folder / ".local" / "share" / "reshelf"),
    }


class Host:
    """The host, run and spoken to as a browser does."""

    def __init__(self, process):
        self.process = process

    def send(self):
        self.process.stdin.write(host.encode_message({}))
        self.process.stdin.flush()

    def receive(self):
        message = host.read_message(self.process.stdout)
        return message and json.loads(message)

    def ask(self):
        self.send()
        return self.receive()

    def close(self):
        with suppress(OSError):
            self.process.stdin.close()
        self.process.wait()


class Machine:
    def __init__(self, folder, stack):
        self.folder, self._stack = folder, stack
        self.home = Home()
        self.python = sys.executable

    def install(self):
        """Copies Reshelf into an environment of its own, laid out as the wheel is."""
        root = self.folder / "tool"
        venv.create(root, symlinks=not WINDOWS)
        paths = sysconfig.get_paths("venv", vars={"base": root, "platbase": root})
        packages = Path(paths["purelib"])
        (packages / "dependencies.pth").write_text("\n".join(site.getsitepackages()))
        for package in (reshelf, reshelf_scrapers):
            shutil.copytree(Path(package.__file__).parent, packages / package.__name__)
        self.extension = packages / "reshelf" / "webextension"
        shutil.copytree(SOURCE, self.extension, dirs_exist_ok=True)
        self.python = shutil.which("python", path=paths["scripts"])

    def upgrade(self, version):
        manifest = self.extension / "manifest.json"
        manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"version": version}))

    def run(self, *arguments, status=0):
        command = [self.python, "-m", "reshelf", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8")
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    def set_up(self, *options):
        return Path(self.run("setup", "--no-browser", *options).stdout.removesuffix("\n"))

    def start(self, command, **options):
        process = self._stack.enter_context(subprocess.Popen(command, **options))
        self._stack.callback(end, process.pid)
        return process

    def host(self, caller=None):
        caller = caller or next(iter(read_record(self.home).callers))
        command = [str(registration.launcher_path(self.home)), caller]
        return Host(self.start(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))

    def service(self):
        return lifecycle.running(self.home)

    def call(self, connection, method, path, **request):
        headers = {"Authorization": f"Bearer {connection['token']}"}
        url = connection["address"] + path
        return httpx.request(method, url, headers=headers, trust_env=False, timeout=60, **request)

    def kill_service(self):
        end(self.service().pid)
        wait_until(lambda: self.service() is None)


def end(pid):
    """Kills a process and its children: on Windows, a script runs Python as a child."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        for each in [*(process.children(recursive=True) if WINDOWS else ()), process]:
            with suppress(psutil.NoSuchProcess):
                each.kill()


@contextmanager
def new_machine(folder, monkeypatch):
    folder.mkdir()
    for name, value in user_environment(folder).items():
        monkeypatch.delenv(name) if value is None else monkeypatch.setenv(name, value)
    with ExitStack() as stack:
        machine = Machine(folder, stack)
        stack.callback(machine.run, "setup", "--remove")  # which stops its service
        yield machine

"""What users install: the wheel, and the container's files."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx
import pytest
import yaml

from tests.loopback import python_path

ROOT = Path(__file__).parents[2]


@pytest.mark.skipif(not shutil.which("uv"), reason="uv builds the wheel")
def test_the_wheel_runs_the_demo_and_writes_the_extension_outside_the_checkout(tmp_path, home):
    build = ["uv", "build", "--offline", "--no-build-isolation", "--python", sys.executable]
    subprocess.run([*build, "--out-dir", tmp_path, ROOT], check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    unpacked = tmp_path / "unpacked"
    with zipfile.ZipFile(wheel) as archive:
        assert not [name for name in archive.namelist() if "node_modules" in name]
        archive.extractall(unpacked)
    environment = os.environ | {"PYTHONPATH": python_path(unpacked)}
    outside = {"cwd": tmp_path, "env": environment, "text": True}

    def python(*arguments):
        return subprocess.check_output([sys.executable, *arguments], **outside).strip()

    source = python("-c", "from reshelf.app.extension import SOURCE; print(SOURCE)")
    assert Path(source).is_relative_to(unpacked)
    folder = Path(python("-m", "reshelf", "extension"))
    assert json.loads((folder / "manifest.json").read_text())["manifest_version"] == 3

    command = [sys.executable, "-m", "reshelf", "demo", "--port", "0", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, **pipes, **outside) as demo:
        try:
            film = next(
                word
                for line in demo.stdout
                for word in line.split()
                if word.startswith("http") and "/film/" in word and "#" not in word
            )
            shelf = json.loads(python("-m", "reshelf", "recommend", film, "--json"))
            with httpx.Client(base_url=(home / "address").read_text(), timeout=60) as client:
                for path in ("/", "/shared/editor/editor.js", "/docs"):
                    assert client.get(path).status_code == 200
        finally:
            demo.terminate()
    assert sum(item["attributes"]["year"] < 1990 for item in shelf["items"]) == 5


def test_the_container_is_not_root_and_is_published_on_loopback_alone():
    service = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]["reshelf"]
    assert service["ports"] == ["127.0.0.1:7374:7374"]
    last_stage = (ROOT / "Dockerfile").read_text().rsplit("FROM ", 1)[1].splitlines()
    assert {"USER 1000", "VOLUME /data"} <= set(last_stage)
    assert service["volumes"] == ["data:/data"]

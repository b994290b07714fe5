"""The script that builds for the stores. Signing needs Mozilla, so web-ext has a stand-in."""

import json
import sys
import zipfile

import pytest

from reshelf.app.extension import SOURCE
from scripts import build_for_stores as script

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")


@pytest.mark.parametrize("has_keys", [False, True])
def test_it_builds_a_zip_for_each_store_and_signs_only_with_keys(tmp_path, monkeypatch, has_keys):
    program, out = tmp_path / "web-ext", tmp_path / "out"
    program.write_text(f'#!/bin/sh\ngrep -q gecko "$4/manifest.json" && echo $1 >> {tmp_path}/ran')
    program.chmod(0o700)
    monkeypatch.setattr(script, "WEB_EXT", program)
    monkeypatch.setattr(sys, "argv", ["", "--out", str(out), "--no-screenshots"])
    for name in ("WEB_EXT_API_KEY", "WEB_EXT_API_SECRET"):
        monkeypatch.setenv(name, "given" if has_keys else "")
    script.main()
    assert (tmp_path / "ran").read_text().split() == ["lint", "sign"][: 1 + has_keys]
    chromium, firefox = (
        json.loads(zipfile.ZipFile(path).read("manifest.json"))
        for path in sorted(out.glob("*.zip"))
    )
    assert "scripts" not in chromium["background"]
    assert "service_worker" not in firefox["background"]
    assert chromium["description"] in (out / "listing.md").read_text()


def test_a_permission_without_a_reason_stops_the_build():
    manifest = json.loads((SOURCE / "manifest.json").read_bytes())
    manifest["permissions"].append("history")
    with pytest.raises(SystemExit, match="history"):
        script.check_listing(manifest, script.LISTING.read_text())

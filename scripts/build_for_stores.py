"""Builds what the extension stores ask for: zips, the listing's text and screenshots.

With WEB_EXT_API_KEY and WEB_EXT_API_SECRET set, it also has Mozilla sign the add-on for Firefox.
Run it from the repository as `uv run python -m scripts.build_for_stores`, after `scripts/test`.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from reshelf.app.extension import SOURCE, zipped

ROOT = Path(__file__).parents[1]
LISTING = ROOT / "stores" / "listing.md"
WEB_EXT = ROOT / "node_modules" / ".bin" / "web-ext"
SCREENSHOT = {"width": 1280, "height": 800}  # a size that all three stores take


def check_listing(manifest, listing):
    """Reviewers reject a permission with no reason, and a reason with no permission."""
    keys = ("permissions", "host_permissions", "optional_host_permissions")
    asked = {name for key in keys for name in manifest[key]}
    explained = set(re.findall(r"^\| `(.+?)` \|", listing, re.M))
    if asked != explained:
        sys.exit(f"The manifest and {LISTING.name} disagree on: {sorted(asked ^ explained)}")


def take_screenshots(out):
    from reshelf.demo.starter import stocked_demo
    from tests.browser.chromium import Chromium
    from tests.browser.rig import paired_rig

    with (
        tempfile.TemporaryDirectory() as home,
        paired_rig(Path(home), Chromium, viewport=SCREENSHOT) as rig,
        stocked_demo(rig.live.service) as demo,
    ):
        tab = rig.browser.open(demo.film_url())
        tab.settled()
        tab.run("ours()[0].host.scrollIntoView({ block: 'center' })")
        tab.page.screenshot(path=out / "screenshot-1-shelf.png")

        rig.welcome.front()
        rig.welcome.go(f"{rig.origin}/pages/welcome.html")
        rig.welcome.wait_for_text("Your shelf there")
        rig.welcome.page.screenshot(path=out / "screenshot-2-sites.png")

        rig.welcome.click("dashboard")
        dashboard = rig.browser.tab_at(rig.live.address)
        dashboard.go(f"{rig.live.address}/#rules")
        dashboard.element("one('.rules-editor')")
        dashboard.page.screenshot(path=out / "screenshot-3-rules.png")


def web_ext(archive, command, *options):
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(archive) as files:
        files.extractall(folder)
        arguments = [command, "--no-config-discovery", "--source-dir", folder, *options]
        if subprocess.run([WEB_EXT, *arguments]).returncode:
            sys.exit(f"web-ext {command} failed.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "dist" / "stores")
    parser.add_argument("--no-screenshots", action="store_true")
    parser.add_argument(
        "--channel",
        choices=["unlisted", "listed"],
        default="unlisted",
        help="`unlisted` gives a signed file to hand out; `listed` submits it to Mozilla's store",
    )
    arguments = parser.parse_args()
    out = arguments.out
    manifest = json.loads((SOURCE / "manifest.json").read_bytes())
    check_listing(manifest, LISTING.read_text(encoding="utf-8"))

    out.mkdir(parents=True, exist_ok=True)
    shutil.copy(LISTING, out)
    shutil.copy(SOURCE / "icons" / "128.png", out / "icon-128.png")
    for browser in ("chromium", "firefox"):
        archive = out / f"reshelf-{manifest['version']}-{browser}.zip"
        archive.write_bytes(zipped(browser))
    web_ext(archive, "lint")
    if not arguments.no_screenshots:
        take_screenshots(out)
    # web-ext reads the keys from these variables, so they appear in no command line.
    if os.environ.get("WEB_EXT_API_KEY") and os.environ.get("WEB_EXT_API_SECRET"):
        web_ext(archive, "sign", "--channel", arguments.channel, "--artifacts-dir", out)
    else:
        print("Not signed: WEB_EXT_API_KEY and WEB_EXT_API_SECRET are not set.", file=sys.stderr)
    print(out)


if __name__ == "__main__":
    main()

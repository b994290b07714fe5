"""The page that `reshelf setup` opens, with the one step that a program cannot take."""

import sys
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from pathlib import Path

from reshelf.desktop.processes import python_command, start_detached
from reshelf.desktop.setup import PAGE_NAME, Installation
from reshelf.home import write_private

_TO_PASTE = {
    "darwin": "In the dialog, press Cmd+Shift+G and paste it.",
    "win32": "Paste it into the dialog's name box.",
}.get(sys.platform, "In the dialog, press Ctrl+L and paste it.")


def open_page(installations: Sequence[Installation]) -> None:
    template = (files("reshelf.desktop") / "setup_page.html").read_text(encoding="utf-8")
    page = template.replace("<!-- browsers -->", "\n".join(map(_section, installations)))
    # A browser in a sandbox can read only its own folders, and the others can read any.
    beside = next((each for each in installations if each.sandbox), installations[0])
    path = beside.folder.with_name(PAGE_NAME)
    write_private(path, page.encode(errors="replace"))
    # In a process of its own, as a browser may print, or return only when it is closed.
    start_detached(python_command("webbrowser", "-t", path.as_uri()))


def _section(installation: Installation) -> str:
    browser, folder = installation.browser, installation.folder
    if browser.family == "firefox":
        press = "Press <b>Load Temporary Add-on</b>."
        choose = f"Choose this file. {_TO_PASTE} {_copyable(folder / 'manifest.json')}"
        notes = ["Firefox removes an unsigned add-on when it closes, so load it again each time."]
    else:
        press = "Switch on <b>Developer mode</b>, and press <b>Load unpacked</b>."
        choose = f"Choose this folder. {_TO_PASTE} {_copyable(folder)}"
        notes = ["Leave Developer mode on: switching it off disables the extension."]
    if installation.sandbox:
        notes.append(
            f"A {installation.sandbox} browser may be unable to start Reshelf. If the extension "
            "says so, run <code>reshelf setup --at-login</code>, then press Pair."
        )
    return f"""<section>
  <h2>{escape(installation.title)}</h2>
  <ol>
    <li>Paste this into the address bar. {_copyable(browser.extensions_page)}</li>
    <li>{press}</li>
    <li>{choose}</li>
  </ol>
  {"".join(f"<p>{note}</p>" for note in notes)}
</section>"""


def _copyable(text: str | Path) -> str:
    return f'<span class="copy"><code>{escape(str(text))}</code><button>Copy</button></span>'

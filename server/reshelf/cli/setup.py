"""`reshelf setup`"""

from typing import Annotated, Literal

import typer

from reshelf.cli.output import say
from reshelf.errors import BadInput
from reshelf.home import Home

app = typer.Typer()

BrowserName = Literal["chrome", "chromium", "edge", "brave", "firefox"]
_WITHOUT_HOST = (
    "run `reshelf setup --at-login` or `reshelf serve`, then press Pair in the extension"
)


@app.command()
def setup(
    browser: Annotated[
        BrowserName | None,
        typer.Option(case_sensitive=False, help="Default: every one that is installed."),
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Open no page.")] = False,
    at_login: Annotated[
        bool | None,
        typer.Option(help="Keep the service running, for browsers that cannot start it."),
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Undo it all; your data stays.")] = False,
) -> None:
    """Set Reshelf up for your browsers.

    This prints the extension's folder. Load that, and the browser starts the service by itself.
    """
    from reshelf.desktop import setup as desktop
    from reshelf.desktop.browsers import BROWSERS, find_browsers
    from reshelf.desktop.setup_page import open_page

    home = Home()
    if remove:
        if browser or at_login is not None:
            raise BadInput(
                "--remove undoes the whole setup, so it takes no --browser or --at-login"
            )
        desktop.remove(home)
        say("Removed. Remove the extension on your browser's page of extensions too.")
        say(f"Your history, rules and labels are still in {home.root}")
        return

    browsers = [BROWSERS[browser]] if browser else find_browsers()
    if not browsers:
        say("No browser was found, so this is for Chromium; --browser names another.")
        say("A browser outside this system, as with Docker, cannot start the service.")
        say(f"In that case {_WITHOUT_HOST}.")
    installations = desktop.set_up(home, browsers or [BROWSERS["chromium"]], at_login)
    print(installations[0].folder, flush=True)
    for each in installations:
        page = each.browser.extensions_page
        if each.browser.family == "firefox":
            step = f"press Load Temporary Add-on, and choose {each.folder / 'manifest.json'}"
        else:
            step = f"switch on Developer mode, press Load unpacked, and choose {each.folder}"
        say(f"{each.title}: open {page}, {step}")
        if each.sandbox and not at_login:
            say(f"  A {each.sandbox} browser may be unable to start the service.")
            say(f"  If so, {_WITHOUT_HOST}.")
    if at_login:
        say("The service is starting, and will start each time you log in.")
    if not (no_browser or at_login is not None):
        open_page(installations)

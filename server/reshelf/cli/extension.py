"""`reshelf extension`"""

from typing import Annotated, Literal

import typer

app = typer.Typer()


@app.command()
def extension(
    browser: Annotated[
        Literal["chromium", "firefox"], typer.Option(case_sensitive=False)
    ] = "chromium",
    as_zip: Annotated[bool, typer.Option("--zip", help="A zip for the browser's store.")] = False,
) -> None:
    """Write out the browser extension, and print its path.

    Load the folder at chrome://extensions (Developer mode, Load unpacked), or its manifest.json
    at about:debugging in Firefox (This Firefox, Load Temporary Add-on). Then pair it with a
    running service. `reshelf setup` needs neither pairing nor a running service.
    """
    from reshelf.app.extension import write_folder, write_zip
    from reshelf.desktop.setup import readable_folder
    from reshelf.home import Home

    home = Home()
    if as_zip:
        print(write_zip(home, browser))
    else:
        print(write_folder(home, browser, readable_folder(home, browser)))

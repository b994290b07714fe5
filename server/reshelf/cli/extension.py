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
    at about:debugging in Firefox (This Firefox, Load Temporary Add-on).
    """
    from reshelf.app.extension import write_folder, write_zip
    from reshelf.home import Home

    print((write_zip if as_zip else write_folder)(Home(), browser))

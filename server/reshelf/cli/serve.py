"""Running the service, and letting clients in."""

from typing import TYPE_CHECKING, Annotated

import typer

from reshelf.cli.common import Verbose, open_service
from reshelf.cli.output import plain, say
from reshelf.errors import NotFound, StoreError
from reshelf.home import DEFAULT_PORT, Home

if TYPE_CHECKING:
    from reshelf.app.service import Service

app = typer.Typer()


def signed_in(service: "Service", address: str) -> str:
    """The dashboard's address, with a code that works once."""
    try:
        return f"{address}/#code={service.clients.sign_in_code()}"
    except StoreError as error:  # a browser that has signed in before needs no code
        say(f"There is no sign-in code: {error}")
        return f"{address}/#"


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = DEFAULT_PORT,
    verbose: Verbose = False,
) -> None:
    """Run the service and its dashboard."""
    from reshelf.api import running

    with open_service() as service:

        def announce(address: str) -> None:
            say(f"Reshelf is serving at {address}. Ctrl+C stops it.")
            say(f"Dashboard (this link works once): {signed_in(service, address)}")

        running.serve(service, host, port, announce)


@app.command()
def dashboard(
    browser: Annotated[bool, typer.Option(help="Open it, besides printing its address.")] = True,
) -> None:
    """Open the service's dashboard, signed in."""
    import webbrowser

    from reshelf.desktop.client import is_serving
    from reshelf.desktop.lifecycle import ensure_running
    from reshelf.desktop.record import read_record

    with open_service() as service:
        # After `reshelf setup` the service stops with the browser, which may not be open yet.
        record = read_record(service.home) if browser else None
        running = record and ensure_running(service.home, record.settings)
        address = running.address if running else service.home.address()
        link = signed_in(service, address)
    print(link)
    if not is_serving(address):
        say("The service is not running. Start it with `reshelf serve`, then open this link.")
    elif browser:
        webbrowser.open(link)


@app.command()
def pair(
    code: Annotated[str | None, typer.Argument(help="The code that the extension shows.")] = None,
) -> None:
    """Approve the extension's request to pair."""
    with open_service() as service:
        waiting = service.clients.waiting(code)
        if not waiting:
            which = "no such request" if code else "no request"
            raise NotFound(f"{which} is waiting: press Pair in the extension first")
        for request in reversed(waiting):
            question = plain(f"Pair with {request.name!r}, which shows the code {request.code}?")
            if code is not None or typer.confirm(question, err=True):
                service.clients.approve(request.id)
                say("Paired.")
                return


@app.command()
def token() -> None:
    """Print the API token, for programs that call the service."""
    print(Home().token())

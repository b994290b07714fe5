"""The service and a film site to try it on, in one command."""

from contextlib import ExitStack
from typing import Annotated
from urllib.parse import urlencode

import typer

from reshelf.cli.common import Verbose, open_service
from reshelf.cli.output import say
from reshelf.cli.serve import signed_in
from reshelf.home import DEFAULT_PORT

app = typer.Typer()


@app.command()
def demo(
    port: Annotated[int, typer.Option(min=0, max=65535, help="The service's port.")] = DEFAULT_PORT,
    browser: Annotated[bool, typer.Option(help="Open the dashboard.")] = True,
    verbose: Verbose = False,
) -> None:
    """Run the service, its dashboard, and a film site to try them on."""
    import threading
    import webbrowser

    from reshelf.api import running
    from reshelf.demo.starter import stocked_demo

    with open_service() as service, ExitStack() as stack:
        # The site starts once the service has its port, so a second demo cannot upset the first.
        def start_site(address: str) -> None:
            site = stack.enter_context(stocked_demo(service))
            film = site.film_url()

            def before_and_after() -> str:
                return f"{signed_in(service, address)}&{urlencode({'url': film}, safe=':/')}"

            print(f"Service:    {address}")
            print(f"Demo site:  {site.url}")
            print(f"Dashboard:  {before_and_after()}", flush=True)
            say("\nThe dashboard's link works once; `reshelf dashboard` makes another.")
            say(f"In another terminal, try: reshelf recommend {film}")
            say("To see your list in the page itself, run `reshelf setup`.")
            say("Ctrl+C stops the demo.")
            if browser:  # in a thread, as some browsers return only when they are closed
                threading.Thread(
                    target=webbrowser.open, args=(before_and_after(),), daemon=True
                ).start()

        running.serve(service, "127.0.0.1", port, start_site)

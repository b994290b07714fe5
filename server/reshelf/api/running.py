"""Running the service on a port."""

import errno
import gc
import os
import secrets
import socket
from collections.abc import Callable
from contextlib import ExitStack, suppress
from importlib import import_module

import uvicorn

from reshelf.api.app import create_app
from reshelf.app.extension import renew_folders
from reshelf.app.service import Service
from reshelf.desktop.lifecycle import service_role
from reshelf.errors import StoreError, Unavailable


def listen(host: str, port: int) -> socket.socket:
    """Port 0 takes any free one."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=512)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Unavailable(
                f"port {port} is in use, perhaps by another Reshelf; choose one with --port"
            ) from None
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise Unavailable(f"cannot listen on {host}:{port}: {cause}") from None
    # Accepted sockets inherit this. Without it, each reply on a kept connection waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def listen_on_loopback(*preferred_ports: int) -> socket.socket:
    """On the first of these ports that is free, or else on any."""
    for port in preferred_ports:
        with suppress(Unavailable):
            return listen("127.0.0.1", port)
    return listen("127.0.0.1", 0)


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    name = {"0.0.0.0": "127.0.0.1", "::": "[::1]", "::1": "[::1]"}.get(host, host)
    return f"http://{name}:{port}"


def make_server(service: Service, run_token: str | None = None) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(service, run_token),
        access_log=False,  # its lines would be a record of what the reader opened
        log_level="warning",
        proxy_headers=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)


def prepare(service: Service, address: str) -> tuple[uvicorn.Server, str]:
    """A server that is ready to run at the address, and a token that it alone accepts."""
    token = secrets.token_urlsafe(32)
    server = make_server(service, token)
    # Loaded now, so that the first list does not wait for them. It needs no HTTP client.
    service.scrapers.all()
    import_module("reshelf.app.restock")
    with suppress(StoreError):
        if any(rules.get("calibrate") for rules in service.store.rules.dump().values()):
            import_module("scipy.optimize")  # too slow to load for those who never need it
    gc.freeze()  # later collections can skip all that has been loaded
    gc.set_threshold(2000)  # Python's usual one, in place of the high one that speeds the start
    with suppress(OSError):  # with a full disk, lists are still made
        service.home.note_address(address)
        renew_folders(service.home)
    return server, token


def serve(service: Service, host: str, port: int, on_ready: Callable[[str], None]) -> None:
    """Serve until interrupted. `on_ready` gets the address once connections are taken."""
    with ExitStack() as stack:
        publish = None
        with suppress(OSError):  # a full disk again
            publish = stack.enter_context(service_role(service.home, background=False))
        listener = stack.enter_context(listen(host, port))
        address = address_of(listener)
        server, token = prepare(service, address)
        if publish:
            with suppress(OSError):
                publish(address, token)
        on_ready(address)
        with suppress(KeyboardInterrupt):
            server.run([listener])

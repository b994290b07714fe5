"""The service as the host starts it: on any free port, and for only as long as it is wanted."""

import gc
import os
import sys
import threading
import time
from collections.abc import Callable

from reshelf.desktop import lifecycle
from reshelf.errors import ReshelfError
from reshelf.home import DEFAULT_PORT, Home

LINGER_SECONDS = 10  # long enough for an extension to reload, or a browser to restart
_CHECK_SECONDS = 0.25


def _stop_when_unwanted(home: Home, stop: Callable[[], None]) -> None:
    last_used = time.monotonic()
    while not lifecycle.is_asked_to_stop(home) and time.monotonic() - last_used < LINGER_SECONDS:
        time.sleep(_CHECK_SECONDS)
        if any(lifecycle.users(home).values()):
            last_used = time.monotonic()
    stop()


def main() -> None:
    home = Home()
    with lifecycle.service_role(home, background=True) as publish:
        # A reader is waiting. Garbage collection only slows the imports, and BLAS's threads take
        # time to start but do not speed up lists of this size.
        gc.set_threshold(100_000)
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        from reshelf.api import running
        from reshelf.app.service import Service

        last_port = int(home.address().rpartition(":")[2])  # paired browsers know that one
        with (
            Service.open() as service,
            running.listen_on_loopback(DEFAULT_PORT, last_port) as listener,
        ):
            address = running.address_of(listener)
            server, token = running.prepare(service, address)
            publish(address, token)

            def stop() -> None:
                server.should_exit = True

            threading.Thread(target=_stop_when_unwanted, args=(home, stop), daemon=True).start()
            server.run([listener])


if __name__ == "__main__":
    try:
        main()
    except (ReshelfError, OSError) as error:
        sys.exit(str(error))

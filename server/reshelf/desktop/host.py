"""The native-messaging host. A browser runs one for as long as the extension is connected.

Each message is answered with the service's `address` and `token`, or with an `error`. The service
is started first if need be.
"""

import json
import os
import struct
import sys
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO

from reshelf.desktop import lifecycle
from reshelf.desktop.record import read_record
from reshelf.errors import ReshelfError
from reshelf.home import Home

MAX_MESSAGE_BYTES = 4096
CHECK_SECONDS = 3
_LENGTH = struct.Struct("=I")


def read_message(stream: IO[bytes]) -> bytes | None:
    """None at the end of the stream, or if what follows is no message of ours."""
    header = stream.read(_LENGTH.size)
    if len(header) < _LENGTH.size or (length := _LENGTH.unpack(header)[0]) > MAX_MESSAGE_BYTES:
        return None
    return stream.read(length)


def encode_message(message: object) -> bytes:
    body = json.dumps(message).encode()
    return _LENGTH.pack(len(body)) + body


def wait_for_upgrade(check: Callable[[], bool]) -> bool:
    """True once the installed files have changed and settled; False as soon as `check` fails."""
    loaded = previous = lifecycle.build()
    while check():
        time.sleep(CHECK_SECONDS)
        current = lifecycle.build()
        if current == previous != loaded and Path(__file__).exists():  # not in mid-reinstall
            return True
        previous = current
    return False


def _family_of(home: Home, arguments: Sequence[str]) -> str | None:
    """The browser checks who calls, too. Chromium passes an origin, and Firefox an add-on's id."""
    record = read_record(home)
    callers = record.callers if record else {}
    return next((callers[each] for each in arguments if each in callers), None)


def _answer(home: Home) -> dict[str, str]:
    record = read_record(home)
    if record is None:
        return {"error": "Reshelf's setup was removed. To bring it back, run: reshelf setup"}
    try:
        service = lifecycle.ensure_running(home, record.settings)
    except (ReshelfError, OSError) as error:
        return {"error": str(error)[:500]}
    return {"address": service.address, "token": service.token}


def _leave_when_outdated(home: Home) -> None:
    """After an upgrade the extension connects again, and so runs the new code."""
    wait_for_upgrade(lambda: read_record(home) is not None)
    os._exit(0)  # the main thread is blocked on its input


def main() -> None:
    home, source, sink = Home(), sys.stdin.buffer, sys.stdout.buffer
    family = _family_of(home, sys.argv[1:])
    if family is None:
        sys.exit("Only Reshelf's extension may call this program.")
    message = read_message(source)
    threading.Thread(target=_leave_when_outdated, args=(home,), daemon=True).start()
    with lifecycle.using_service(home, "doctor" if message == b'"doctor"' else family):
        while message is not None:
            sink.write(encode_message(_answer(home)))
            sink.flush()
            message = read_message(source)


if __name__ == "__main__":
    main()

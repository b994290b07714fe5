"""The process that starts at log-in, and keeps the service running for browsers with no host."""

import sys
import time
from pathlib import Path

from reshelf.desktop import lifecycle
from reshelf.desktop.host import wait_for_upgrade
from reshelf.desktop.locks import hold
from reshelf.desktop.processes import python_command, start_detached
from reshelf.desktop.record import read_record
from reshelf.errors import ReshelfError
from reshelf.home import Home

RETRY_SECONDS = 60


def command(home: Home) -> list[str]:
    return python_command("reshelf.desktop.keeper", str(home.root))


def _keep_running(home: Home) -> bool:
    """Whether the reader still wants that."""
    record = read_record(home)
    if not (record and record.at_login):
        return False
    try:
        lifecycle.ensure_running(home, record.settings)
    except (ReshelfError, OSError):
        time.sleep(RETRY_SECONDS)  # the cause is in the service's log, and `doctor` shows it
    return True


def main() -> None:
    home = Home(Path(sys.argv[1]))
    with hold(home.run / "login-0.user", 1) as alone:
        upgraded = alone and wait_for_upgrade(lambda: _keep_running(home))
    if upgraded:
        start_detached(command(home))


if __name__ == "__main__":
    main()

"""What `reshelf setup` did, for the host, `doctor` and `setup --remove` to read."""

import json
from typing import NamedTuple

from reshelf.home import Home, write_private


class Record(NamedTuple):
    browsers: list[str]
    callers: dict[str, str]  # each extension that may call the host, and its browser family
    settings: dict[str, str]  # a browser does not have the variables of the reader's shell
    at_login: bool


def read_record(home: Home) -> Record | None:
    try:
        return Record(**json.loads((home.host / "setup.json").read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):  # a damaged one is mended by a new setup
        return None


def write_record(home: Home, record: Record) -> None:
    home.host.mkdir(mode=0o700, exist_ok=True)
    write_private(home.host / "setup.json", json.dumps(record._asdict(), indent=2).encode())

"""Getting a pack from its address or its file."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from reshelf.errors import BadInput
from reshelf.fetch.client import HttpClient
from reshelf.fetch.errors import BadRedirect, FetchError, PrivateAddress
from reshelf.packs.pack import MAX_BYTES, Pack, read_pack
from reshelf.packs.reach import is_private_host, refuse_private_hosts
from reshelf_scrapers import split_url

MAX_REDIRECTS = 5
_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


@dataclass(frozen=True, slots=True)
class Copy:
    """A pack that has been read and checked, and the headers that ask whether it has changed."""

    pack: Pack
    source: str = ""
    validators: dict[str, str] = field(default_factory=dict)


def is_address(source: str) -> bool:
    return "://" in source


def is_public(source: str) -> bool:
    parts = split_url(source)
    return parts is not None and not is_private_host(parts[0])


def from_file(path: Path) -> Copy:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    return Copy(read_pack(raw, str(path)), str(path.absolute()))


async def download(http: HttpClient, address: str, validators: Mapping[str, str]) -> Copy | None:
    """None if the pack has not changed since `validators` were given."""
    url, public = address, False
    for _ in range(MAX_REDIRECTS + 1):
        public = _check_address(url, after_public=public)
        response = await http.get(url, headers={"Accept": "*/*", **validators})
        if response.location is None:
            break
        url = response.location
    else:
        raise BadRedirect(f"{address} redirects more than {MAX_REDIRECTS} times")
    if response.status == 304 and validators:
        return None
    if response.status != 200:
        raise FetchError(f"{address} answered with the status {response.status}")
    assert isinstance(response.body, bytes)
    pack = await asyncio.to_thread(read_pack, response.body, address)
    if public:
        refuse_private_hosts(pack, address)
    given = {name: response.headers.get(header, "") for header, name in _CONDITIONS.items()}
    return Copy(pack, address, {k: v for k, v in given.items() if v and v.isascii()})


def _check_address(url: str, after_public: bool) -> bool:
    """Returns whether the address is public."""
    if split_url(url) is None:
        raise BadInput(f"{url[:200]!r} is not a web address such as https://lists.example/a.toml")
    public = is_public(url)
    if after_public and not public:
        raise PrivateAddress(f"a public address redirects to the private {url[:200]}")
    if public and not url.lower().startswith("https:"):
        raise BadInput(f"{url} is not https, so anyone on the way could change the pack")
    return public

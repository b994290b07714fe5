"""Downloads a large file, going on from where an earlier attempt broke off."""

from pathlib import Path

import httpx

from reshelf.catalogues.films import Report
from reshelf.errors import TooLarge, Unavailable
from reshelf.fetch.response import PRODUCT

MAX_BYTES = 2**31
TIMEOUT_SECONDS = 30
FRUITLESS_ATTEMPTS = 3


def download(url: str, folder: Path, report: Report) -> Path:
    target = folder / url.rpartition("/")[2]
    partial = target.with_name(f"{target.name}.part")
    folder.mkdir(exist_ok=True)
    failures = furthest = 0
    while not target.exists():
        try:
            _fetch_the_rest(url, partial, report)
            partial.replace(target)
        except httpx.HTTPError as error:
            failures += _size(partial) <= furthest
            furthest = max(furthest, _size(partial))
            refused = isinstance(error, httpx.HTTPStatusError) and error.response.status_code
            if refused or failures == FRUITLESS_ATTEMPTS:
                cause = f"it answered {refused}" if refused else str(error) or "it timed out"
                raise Unavailable(f"Could not download {url}: {cause}.", "download") from None
    return target


def _fetch_the_rest(url: str, partial: Path, report: Report) -> None:
    # IMDb's files change daily. With If-Range, the server sends a changed file whole.
    version = partial.with_suffix(".version")
    headers = {"User-Agent": PRODUCT, "Accept-Encoding": "identity"}
    if _size(partial) and _size(version):
        headers |= {"Range": f"bytes={_size(partial)}-", "If-Range": version.read_text()}
    with httpx.stream(
        "GET", url, headers=headers, timeout=TIMEOUT_SECONDS, follow_redirects=True
    ) as response:
        if response.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE and _size(partial):
            partial.unlink()
            _fetch_the_rest(url, partial, report)
            return
        response.raise_for_status()
        resumed = response.status_code == httpx.codes.PARTIAL_CONTENT
        with partial.open("ab" if resumed else "wb") as file:
            if not resumed:
                tag = response.headers.get("ETag", "W/")  # a weak tag is not allowed in If-Range
                modified = response.headers.get("Last-Modified", "")
                version.write_text(modified if tag.startswith("W/") else tag)
            length = int(response.headers.get("Content-Length", 0))
            total = length and file.tell() + length
            for piece in response.iter_raw():
                file.write(piece)
                if max(total, file.tell()) > MAX_BYTES:
                    raise TooLarge(f"{url} is larger than the limit of {MAX_BYTES // 2**30} GB.")
                report(f"Downloading {partial.stem}", file.tell(), total)


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0

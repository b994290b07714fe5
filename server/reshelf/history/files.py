"""Finds the exports in a file or a zip, by their content."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import IO

from reshelf.errors import BadInput, TooLarge
from reshelf.history.exports import TABLE_READERS, lastfm, myanimelist, youtube
from reshelf.history.harvest import Harvest
from reshelf.labels.subscriptions import read_subscriptions
from reshelf.tabular import Table
from reshelf.tabular.text import BadEncoding

MAX_EXPORT_BYTES = 2**30  # a file, or a zip's text files once unpacked
MAX_TABLE_BYTES = 2**27
MAX_MEMBERS = 5000  # text files in a zip

Progress = Callable[[str, int, int], None]  # the step, how much is done, and of how much

_TABLES = (".csv", ".tsv", ".txt", ".xml")
_PAGES = (".json", ".html")
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)
_ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_JSON = re.compile(rb'(\xef\xbb\xbf)?\s*\[?\s*\{\s*"')
_SITES = "IMDb, Letterboxd, Goodreads, YouTube, Netflix, Last.fm, MyAnimeList, Amazon or Reshelf"


def read_export(file: IO[bytes], name: str, harvest: Harvest, progress: Progress) -> list[str]:
    """Fills the harvest, and names the kinds of export that were found."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    if not size:
        raise BadInput(f"{name} is empty")
    signature = file.read(4)
    file.seek(0)
    if signature.startswith(b"\x1f\x8b"):
        data = _gunzipped(file, name)
        file, size = io.BytesIO(data), len(data)
    if signature in (b"PK\x03\x04", b"PK\x05\x06"):
        try:
            with zipfile.ZipFile(file) as archive:
                kinds = _read_zip(archive, name, harvest, progress)
        except BadInput:  # it is a ValueError too
            raise
        except _ZIP_ERRORS as error:
            raise BadInput(f"{name} is a damaged zip: {error}") from None
    else:
        _refuse_over(MAX_EXPORT_BYTES, size, name)
        kinds = [_read_file(file, name, size, harvest, progress, alone=True)]
    found = list(dict.fromkeys(filter(None, kinds)))
    if not found:
        raise BadInput(
            f"{name} is not an export from {_SITES}, or lacks a column that it needs",
            "unknown_export",
        )
    return found


def _gunzipped(file: IO[bytes], name: str) -> bytes:
    try:
        data = gzip.GzipFile(fileobj=file, mode="rb").read(MAX_TABLE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise BadInput(f"{name} is a damaged gzip file: {error}") from None
    _refuse_over(MAX_TABLE_BYTES, len(data), f"{name}, unpacked,")
    return data


def _read_zip(
    archive: zipfile.ZipFile, name: str, harvest: Harvest, progress: Progress
) -> list[str | None]:
    if {"xl/workbook.xml", "mimetype"} & set(archive.namelist()):
        raise BadInput(f"{name} is a workbook: save the table as CSV")
    members = [
        member
        for member in archive.infolist()
        if member.filename.lower().endswith(_TABLES + _PAGES)
        and not PurePosixPath(member.filename).name.startswith("._")
    ]
    if len(members) > MAX_MEMBERS:
        raise TooLarge(f"{name} holds more than the limit of {MAX_MEMBERS} text files")
    # zipfile reads no more than the declared size, but only deflate unpacks in bounded steps.
    _refuse_over(
        MAX_EXPORT_BYTES, sum(member.file_size for member in members), f"{name}, unpacked,"
    )
    kinds = []
    # In reverse order of name, so that Letterboxd's watched.csv, which links to the films
    # themselves, comes before its diary, and Netflix's viewings before its thumbs.
    for member in sorted(members, key=lambda member: member.filename, reverse=True):
        if member.flag_bits & 1 or member.compress_type not in _ZIP_METHODS:
            raise BadInput(f"{name} is encrypted or packed in an unusual way: unpack it first")
        with archive.open(member) as file:
            size, alone = member.file_size, len(members) == 1
            kinds.append(_read_file(file, member.filename, size, harvest, progress, alone))
    return kinds


def _read_file(
    file: IO[bytes], name: str, size: int, harvest: Harvest, progress: Progress, alone: bool
) -> str | None:
    """The kind of export, or None. An unknown file among many in a zip is skipped."""

    def advance() -> None:
        progress("Reading (kB)", file.tell() // 1000, size // 1000)

    kind = youtube.read(file, name, harvest, advance)
    if kind is None and (alone or name.lower().endswith(_TABLES)):
        _refuse_over(MAX_TABLE_BYTES, size, name)
        file.seek(0)
        data = file.read(size)
        kind = myanimelist.read(data, name, harvest) or _read_table(data, name, harvest, alone)
    advance()
    return kind


def _read_table(data: bytes, name: str, harvest: Harvest, alone: bool) -> str | None:
    if _JSON.match(data):  # such as rules or a backup
        return None
    try:
        table = Table(data, name)
        subscriptions = read_subscriptions(table)
    except BadInput as error:
        # A table that cannot be decoded may be the very one that the reader wants.
        if alone or (isinstance(error, BadEncoding) and name.lower().endswith(".csv")):
            raise
        return None
    if subscriptions:
        harvest.subscriptions += subscriptions
        return "YouTube subscriptions"
    readers = (*TABLE_READERS, lastfm.read_headerless) if alone else TABLE_READERS
    return next(filter(None, (read(table, harvest) for read in readers)), None)


def _refuse_over(limit: int, size: int, name: str) -> None:
    if size > limit:
        raise TooLarge(f"{name} is larger than the limit of {limit // 2**20} MB")

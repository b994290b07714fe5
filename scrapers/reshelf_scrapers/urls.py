"""URL parsing, and the templates that convert between an item's URL and its id."""

import re
from collections.abc import Mapping
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import quote, unquote, urljoin, urlsplit

from reshelf_scrapers.limits import MAX_URL_LENGTH

_DEFAULT_PORTS = {"http": 80, "https": 443}
_HOST_NAME = re.compile(r"[\w-]+(?:\.[\w-]+)*|[0-9a-f:.]+")
_PLAIN_URL = re.compile(r"https?://([a-z0-9-]+(?:\.[a-z0-9-]+)*)(/[^\s?#]*(?:\?[^\s#]+)?)")
_PLAIN_PATH = re.compile(r"(?:/[\w%=-][\w%=.-]*+)++/?(?:\?[^\s#]+)?")  # has no "." or ".." part
_NEEDS_NO_QUOTING = re.compile(r"[A-Za-z0-9_/.-]*")
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
# Decoding these escapes would change which page the URL points to.
_MEANINGFUL_IN_PATH = re.compile(r"%(?=2[35BF]|3F)", re.IGNORECASE)
_MEANINGFUL_IN_QUERY = re.compile(r"%(?=2[356B]|3D)", re.IGNORECASE)


def is_loopback(host: str) -> bool:
    """Whether this host, with or without a port, is this machine."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or name.endswith(".localhost") or ip_address(name).is_loopback
    except ValueError:
        return False


@lru_cache(maxsize=1024)
def origin_of(site: str) -> str:
    """The scheme and host that a site's addresses start with."""
    return f"{'http' if is_loopback(site) else 'https'}://{site}"


def split_url(url: str) -> tuple[str, str] | None:
    """Split an http(s) URL into its host (with any non-default port) and its path and query."""
    if len(url) > MAX_URL_LENGTH:
        return None
    if plain := _PLAIN_URL.fullmatch(url):  # the usual case, and several times faster
        return plain[1], plain[2]
    try:
        parts = urlsplit(url.strip())
        name, port = (parts.hostname or "").removesuffix("."), parts.port
        name = name if name.isascii() else name.encode("idna").decode()
    except ValueError:
        return None
    if parts.scheme not in _DEFAULT_PORTS:
        return None
    if "@" in parts.netloc or not _HOST_NAME.fullmatch(name):
        return None
    host = f"[{name}]" if ":" in name else name
    if port not in (None, _DEFAULT_PORTS[parts.scheme]):
        host = f"{host}:{port}"
    return host, (parts.path or "/") + (f"?{parts.query}" if parts.query else "")


def host_of(url: str) -> str:
    """The host of an http(s) URL, as `split_url` gives it, or "" for anything else."""
    parts = split_url(url)
    return parts[0] if parts else ""


def absolute_url(base: str, link: str | None) -> str | None:
    """Resolve a link against `base`. Returns None unless the result is an http(s) URL."""
    if not link or not (link := link.strip()) or len(link) > MAX_URL_LENGTH:
        return None
    if link.startswith(("https://", "http://")):
        return link
    if _PLAIN_PATH.fullmatch(link) and (plain := _PLAIN_URL.fullmatch(base)):
        return base[: plain.end(1)] + link
    try:
        url = urljoin(base, link)
    except ValueError:
        return None
    return url if url.startswith(("https://", "http://")) else None


def unquote_path(target: str) -> str:
    """Decode unnecessary percent-escapes in a path and query, so equal URLs compare equal."""
    if "%" not in target:
        return target
    path, mark, query = target.partition("?")
    kept = _MEANINGFUL_IN_PATH.sub("%25", path) + mark + _MEANINGFUL_IN_QUERY.sub("%25", query)
    try:
        return unquote(kept, errors="strict")
    except UnicodeDecodeError:
        return target


def quote_path(target: str) -> str:
    """The inverse of `unquote_path`."""
    if _NEEDS_NO_QUOTING.fullmatch(target):
        return target
    return quote(target, safe="/%+:@,;$!*()&=?", errors="replace")


class UrlTemplate:
    """A URL template such as `/film/{id}`.

    An id covers everything from the first placeholder to the last, so the URL can be rebuilt from
    the id alone: `/{kind}/{id}` gives ids such as `anime/6`.
    """

    def __init__(self, text: str) -> None:
        found = list(_PLACEHOLDER.finditer(text))
        if not found:
            raise ValueError("needs a placeholder such as {id}")
        if not text.startswith(("/", "http://", "https://")) or text.startswith("//"):
            raise ValueError("must start with one / or with https://")
        self.names = {each[1] for each in found}
        self._before, self._after = text[: found[0].start()], text[found[-1].end() :]
        middle = text[found[0].start() : found[-1].end()]
        self._pieces = _PLACEHOLDER.split(middle)  # text and names of placeholders, by turns

    def id_from(self, groups: Mapping[str, str | None]) -> str:
        """Build an item id from the named groups of a URL pattern."""
        pieces = self._pieces.copy()
        pieces[1::2] = [groups[name] or "" for name in pieces[1::2]]
        return self._readable("".join(pieces))

    def url(self, site: str, id: str) -> str:
        """The address of this item."""
        address = self._before + quote_path(id) + self._after
        return origin_of(site) + address if self._before.startswith("/") else address

    def id_in(self, site: str, url: str) -> str | None:
        """The inverse of `url`."""
        before = origin_of(site) + self._before if self._before.startswith("/") else self._before
        if not (url.startswith(before) and url.endswith(self._after)):
            return None
        return self._readable(url[len(before) : len(url) - len(self._after)]) or None

    def _readable(self, id: str) -> str:
        return unquote_path(f"?{id}")[1:] if "?" in self._before else unquote_path(id)

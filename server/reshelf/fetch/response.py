"""A site's response."""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urldefrag, urljoin

from reshelf.fetch.errors import BadRedirect
from reshelf_scrapers import Document

PRODUCT = "Reshelf"  # our name in User-Agent and robots.txt
MAX_REDIRECTS = 5


@dataclass(frozen=True, slots=True)
class PageResponse:
    """What a site answered, to the service or to the reader's browser."""

    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes | str
    temporary_redirect: bool = False  # whether one led here

    @property
    def location(self) -> str | None:
        """Where a redirect leads."""
        if self.status not in (301, 302, 303, 307, 308) or "location" not in self.headers:
            return None
        try:
            return urldefrag(urljoin(self.url, self.headers["location"])).url
        except ValueError:
            raise BadRedirect(f"{self.url} redirects to no valid address") from None

    def document(self) -> Document:
        return Document(self.url, self.body, status=self.status, headers=self.headers)

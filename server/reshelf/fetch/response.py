"""What a site answered, whoever asked it."""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urldefrag, urljoin

from reshelf.errors import SiteFailed


@dataclass(frozen=True, slots=True)
class PageResponse:
    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes | str
    detoured: bool = False  # whether a temporary redirect led here

    @property
    def location(self) -> str | None:
        """Where a redirect leads."""
        if self.status not in (301, 302, 303, 307, 308) or "location" not in self.headers:
            return None
        try:
            return urldefrag(urljoin(self.url, self.headers["location"])).url
        except ValueError:
            raise SiteFailed(f"{self.url} redirects to no valid address", "redirect") from None

"""The two places where a watch page describes its videos: inline JSON and rendered markup."""

from reshelf_scrapers.sites._youtube.inline import Inline
from reshelf_scrapers.sites._youtube.rendered import CARD, SHELF, Rendered
from reshelf_scrapers.sites._youtube.video import Video

__all__ = ["CARD", "SHELF", "Inline", "Rendered", "Video"]

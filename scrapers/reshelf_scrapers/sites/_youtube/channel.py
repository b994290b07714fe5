"""Who made a video: one channel, or several in a collaboration."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import unquote

from reshelf_scrapers.model import Value
from reshelf_scrapers.sites._youtube.layout import Layout
from reshelf_scrapers.values.locales import ENGLISH, locale_for, tidy

_HANDLE = re.compile(r"(?:^|/)(@[^\s/?#]+)")
_ID = re.compile(r"(?:^|/channel/)(UC[\w-]{22})(?![\w-])")
_MOST_JOINTS = 8


@dataclass
class Channel:
    """`members` are a collaboration's channels. A rendered card has only a `byline`, such as "A
    and B", which may also be one channel's name. Its two sides are then `possible_members`."""

    byline: str
    members: list[str] = field(default_factory=list)
    possible_members: list[str] = field(default_factory=list)
    handles: list[str] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)

    def identify(self, links: Iterable[str | None]) -> None:
        """Take the handles and ids from links, or from texts that start with one."""
        texts = [tidy(unquote(link)) for link in links if link]
        self.handles = list(dict.fromkeys(h for text in texts for h in _HANDLE.findall(text)))
        self.ids = list(dict.fromkeys(id for text in texts for id in _ID.findall(text)))

    def split(self, layout: Layout, locale: str, *, certain: bool) -> None:
        """Find the names in the byline. If not `certain`, it may be that of a single channel."""
        joints = list(_joint(locale).finditer(self.byline))[:_MOST_JOINTS]
        sides = [(self.byline[: at.start()], self.byline[at.end() :]) for at in joints]
        names = list(dict.fromkeys(side for pair in sides if all(pair) for side in pair))
        named = [name for name in names if not layout.matches("more_channels", name)]
        self.members, self.possible_members = (named, []) if certain else ([], named)

    def settle(self, known_names: Collection[str]) -> None:
        """Take the byline for a collaboration's if one side is known to be a channel."""
        if not self.members and any(name in known_names for name in self.possible_members):
            self.members, self.possible_members = self.possible_members, []

    def attributes(self) -> dict[str, Value]:
        names = self.members or [self.byline]
        lists = {"channel": names, "handle": self.handles, "channel_id": self.ids}
        found: dict[str, Value] = {
            name: values if len(values) > 1 else values[0]
            for name, values in lists.items()
            if values
        }
        whole = [self.byline] if self.members else []
        if aliases := [*self.handles, *self.ids, *self.possible_members, *whole]:
            found["channel_aliases"] = aliases
        return found


def continues_byline(text: str, locale: str) -> bool:
    """Whether the text is such as "and B"."""
    return _joint(locale).match(f" {text}") is not None


@lru_cache(maxsize=64)
def _joint(tag: str) -> re.Pattern[str]:
    """What joins a list of two, in English and in the page's language."""
    patterns = (locale.list_patterns["standard"]["2"] for locale in (ENGLISH, locale_for(tag)))
    joints = {pattern.partition("{0}")[2].partition("{1}")[0] for pattern in patterns} - {""}
    return re.compile("|".join(map(re.escape, sorted(joints))))

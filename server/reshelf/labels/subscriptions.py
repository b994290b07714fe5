"""Google Takeout's list of YouTube subscriptions, as a flag on each channel."""

import re

from reshelf.store.entry import MAX_TEXT
from reshelf.store.labels import Label
from reshelf.tabular import Table, as_text

SITE = "www.youtube.com"
NAME = "subscribed"

_CHANNEL_ID = re.compile(r"UC[\w-]{22}")
_CHANNEL_URL = re.compile(r"https?://(www\.)?youtube\.com/channel/UC[\w-]{22}")


def read_subscriptions(table: Table) -> list[Label]:
    """Empty if the table is something else. Its header is translated, so the cells tell."""
    if not any(map(_channel, table.first_rows())):
        return []
    titles = [_channel(row) for row in table.rows()]
    if titles.count(None) > max(2, len(titles) / 2):  # another table that links to channels
        return []
    channels = dict.fromkeys(filter(None, titles))
    return [Label(site=SITE, on="channel", key=channel, name=NAME) for channel in channels]


def _channel(row: list[str]) -> str | None:
    """The title in a row that also has a channel's id and address, in any order."""
    cells = [as_text(cell) for cell in row if cell.strip()]
    others = [c for c in cells if not (_CHANNEL_ID.fullmatch(c) or _CHANNEL_URL.fullmatch(c))]
    return others[0][:MAX_TEXT] if len(cells) == 3 and len(others) == 1 else None

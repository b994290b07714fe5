"""MyAnimeList's export of an anime or manga list, which is XML."""

import re
from datetime import UTC, datetime
from xml.etree import ElementTree

from reshelf.errors import BadInput
from reshelf.history.harvest import NO_ID, Harvest
from reshelf.rules.text import fold
from reshelf.store.entry import TOP_RATING, State

_ROOT = re.compile(rb"<myanimelist\b")
_FIELDS = {
    "anime": ("series_animedb_id", "series_title"),
    "manga": ("manga_mangadb_id", "manga_title"),
}
# Any other status, such as Dropped, means that it was begun. Old exports have numbers.
_STATES: dict[str, State | None] = {
    **dict.fromkeys(["completed", "2"], "finished"),
    **dict.fromkeys(["plan to watch", "plan to read", "6"], None),
}


def read(data: bytes, name: str, harvest: Harvest) -> str | None:
    root = _ROOT.search(data, 0, 2000)
    if root is None:
        return None
    if b"<!ENTITY" in data[: root.start()]:
        raise BadInput(f"{name} defines entities, which no export of MyAnimeList does")
    try:
        records = ElementTree.fromstring(data.lstrip())
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise BadInput(f"{name} is damaged or cut short: {error}") from None
    for record in records:
        if record.tag in _FIELDS:
            _add(
                record.tag, {each.tag: (each.text or "").strip() for each in record}, name, harvest
            )
    return "MyAnimeList list"


def _add(kind: str, fields: dict[str, str], name: str, harvest: Harvest) -> None:
    id, title = (fields.get(field, "") for field in _FIELDS[kind])
    score = fields.get("my_score") or "0"
    if not id.isdecimal():
        return harvest.skip(NO_ID)
    if not re.fullmatch("[0-9]|10", score):
        raise BadInput(f"{name}: the score of {title!r} is not a whole number up to {TOP_RATING}")
    return harvest.add(
        f"https://myanimelist.net/{kind}/{id}",
        title,
        _seconds(fields.get("my_finish_date", "")) or _seconds(fields.get("my_start_date", "")),
        {"type": fields.get("series_type")},
        state=_STATES.get(fold(fields.get("my_status", "")), "opened"),
        rating=float(score) or None,
    )


def _seconds(day: str) -> int:
    """The site writes 00 for a month or day that the reader left out, and 0000 for a year."""
    try:
        return int(
            datetime.fromisoformat(day.replace("-00", "-01")).replace(tzinfo=UTC).timestamp()
        )
    except ValueError:
        return 0

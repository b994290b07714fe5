"""Netflix's viewing history and thumbs. They hold titles alone, and episodes stand for shows."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from reshelf.errors import BadInput
from reshelf.history.exports.cells import tidied
from reshelf.history.harvest import Harvest
from reshelf.rules.text import fold
from reshelf.tabular import Table

SHORTEST_VIEWING = 120  # seconds
_THUMBS: dict[float | None, float] = {1: 2, 2: 8, 3: 10}  # down, up and double
_OTHER_PROFILE = "of another profile"

# "Dark: Season 1: Secrets" in any language, and "Dark: Secrets (Episode 1)". Any other title is
# kept whole, as it may be a film's; the history then matches cards against its parts.
_SHOW = re.compile(
    r"(.{1,300}): (?:(?:[^:]{1,60}\d|\d[^:]{0,20}): .+)|(.{1,300}): [^:]*\(\w+ \d+\)", re.DOTALL
)


def read_titles(table: Table, harvest: Harvest) -> str | None:
    if not table.find_header("Title", "Date") or table.width > 3:
        return None
    titles, dates = table.columns("Title", "Date")
    shows = _shows(tidied(titles))
    times = table.times(dates, day_first=harvest.choices.day_first)
    for show, at in zip(shows, times, strict=True):
        _add(harvest, show, at)
    return "Netflix viewing history"


def read_activity(table: Table, harvest: Harvest) -> str | None:
    if not table.find_header("Profile Name", "Start Time", "Title", "Duration"):
        return None
    profiles, starts, titles, durations, extras = table.columns(
        "Profile Name", "Start Time", "Title", "Duration", "Supplemental Video Type"
    )
    shows = _shows(tidied(titles))
    times = table.times(starts, day_first=harvest.choices.day_first)
    for row, is_readers in enumerate(_of_the_reader(profiles, harvest)):
        if not is_readers:
            harvest.skip(_OTHER_PROFILE)
        elif extras[row] or re.search("_hook_|_16x9", titles[row]):
            harvest.skip("trailers and previews")
        elif _is_brief(durations[row]):
            harvest.skip(f"played for under {SHORTEST_VIEWING // 60} minutes")
        else:
            _add(harvest, shows[row], times[row])
    return "Netflix viewing activity"


def read_thumbs(table: Table, harvest: Harvest) -> str | None:
    if not table.find_header("Profile Name", "Title Name", "Thumbs Value"):
        return None
    profiles, titles, thumbs, stars, dates = table.columns(
        "Profile Name", "Title Name", "Thumbs Value", "Star Value", "Event Utc Ts"
    )
    times = table.times(dates, day_first=harvest.choices.day_first)
    # Until 2017 Netflix had stars, with negative numbers for "not interested" and the like.
    given = [
        _THUMBS.get(thumb) or (2 * star if star and 1 <= star <= 5 else None)
        for thumb, star in zip(table.numbers(thumbs), table.numbers(stars), strict=True)
    ]
    for is_readers, title, rating, at in zip(
        _of_the_reader(profiles, harvest), tidied(titles), given, times, strict=True
    ):
        if is_readers and rating:
            _add(harvest, title, at, rating)
        else:
            harvest.skip("with no thumb or stars" if is_readers else _OTHER_PROFILE)
    return "Netflix thumbs"


def _add(harvest: Harvest, title: str, at: int, rating: float | None = None) -> None:
    link = f"https://www.netflix.com/search?q={quote(title)}"
    harvest.add(link, title, at, rating=rating, by_title=True)


def _of_the_reader(profiles: Sequence[str], harvest: Harvest) -> list[bool]:
    folded = {name: fold(name) for name in dict.fromkeys(profiles)}
    present = {key: name for name, key in folded.items() if name}
    chosen = fold(harvest.choices.profile or next(iter(present), ""))
    # The reader may have given no thumbs, so only the first file read must hold their profile.
    unknown = present and chosen not in present and not harvest.rows
    if unknown or (len(present) > 1 and not harvest.choices.profile):
        names = ", ".join(list(present.values())[:20])
        raise BadInput(f"say which Netflix profile is yours: {names}", "choose_profile")
    return [folded[name] == chosen for name in profiles]


def _is_brief(duration: str) -> bool:
    clock = re.fullmatch(r"(0?0|12(?=.*AM)):(\d\d):(\d\d)( AM)?", duration)
    return clock is not None and int(clock[2]) * 60 + int(clock[3]) < SHORTEST_VIEWING


def _shows(titles: Sequence[str]) -> list[str]:
    shows = {}
    for title in set(titles):
        episode = _SHOW.fullmatch(title)
        is_withdrawn = title.startswith(":")
        shows[title] = "" if is_withdrawn else episode[1] or episode[2] if episode else title
    return [shows[title] for title in titles]

"""Turns a backup of the BlockTube extension into rules for YouTube."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from reshelf.errors import BadInput, plain_cause
from reshelf.rules.parsing import parse_rules
from reshelf.rules.schema import MAX_QUOTAS, Rules
from reshelf.rules.values import MAX_TEXT, MAX_VALUES

MAX_PATTERNS = MAX_QUOTAS // 2  # each is a quota, and the reader's other rules need room too

_REGEX = re.compile(r"/(.*)/(.*)")
# BlockTube's menu writes this line above each id that it blocks.
_MENU_COMMENT = re.compile(r"// Blocked by context menu \((.+)\) \([^()]*\)")
_OPTIONS_LEFT = {
    "trending": "blocking the Explore page",
    "mixes": "blocking mixes",
    "movies": "blocking YouTube's films",
    "percent_watched_hide": "hiding videos by how much of them was watched",
    "enable_javascript": "the JavaScript filter",
}


class _Filters(BaseModel):
    """Each list holds the lines of one of BlockTube's text areas."""

    title: list[str | None] = []
    channel_name: list[str | None] = Field([], alias="channelName")
    channel_id: list[str | None] = Field([], alias="channelId")
    video_id: list[str | None] = Field([], alias="videoId")
    comment: list[str | None] = []
    length: tuple[float | None, float | None] = Field((None, None), alias="vidLength")


class _Backup(BaseModel):
    filters: _Filters = Field(alias="filterData")
    options: dict[str, Any] = {}


@dataclass
class _Blocks:
    quotas: list[dict[str, Any]] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    patterns: int = 0

    def add(self, what: str, condition: Mapping[str, Any]) -> None:
        # BlockTube shows a video if it cannot read the field that a filter tests.
        quota = {**condition, "at_most": 0, "unknown": "allow"}
        try:
            parse_rules({"quotas": [quota]})
        except BadInput as error:
            self.left_out.append(f"{what}: {str(error).partition(': ')[2]}")
        else:
            self.quotas.append(quota)

    def add_values(self, what: str, attribute: str, test: str, values: list[str]) -> None:
        too_long = [value for value in values if len(value.encode()) > MAX_TEXT]
        self.left_out += [f"{what} {value[:40]}…: it is too long" for value in too_long]
        usable = [value for value in dict.fromkeys(values) if len(value.encode()) <= MAX_TEXT]
        for start in range(0, len(usable), MAX_VALUES):
            self.add(what, {"attribute": attribute, test: usable[start : start + MAX_VALUES]})

    def add_words(self, what: str, attribute: str, lines: list[str | None]) -> None:
        entries = {entry: _REGEX.fullmatch(entry) for entry, _ in _entries(lines)}
        self.add_values(what, attribute, "contains", [e for e in entries if not entries[e]])
        for entry, regex in entries.items():
            if regex and self.patterns >= MAX_PATTERNS:
                self.left_out.append(f"{what} {entry}: only {MAX_PATTERNS} patterns are imported")
            elif regex:
                self.patterns += 1
                # `matches` ignores letter case, unless the pattern itself says otherwise.
                pattern = regex[1] if "i" in regex[2] else f"(?-i:{regex[1]})"
                self.add(f"{what} {entry}", {"attribute": attribute, "matches": pattern})


def is_backup(data: object) -> bool:
    return isinstance(data, dict) and "filterData" in data


def convert(data: object) -> tuple[Rules, list[str]]:
    """The blocks, and a line for each thing that could not be carried over."""
    try:
        backup = _Backup.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        raise BadInput(f"not a BlockTube backup: {place}: {plain_cause(fault)}") from None
    filters, options, blocks = backup.filters, backup.options, _Blocks()
    blocks.add_words("title filter", "title", filters.title)
    blocks.add_words("channel filter", "channel", filters.channel_name)
    blocks.add_values("video", "id", "is", [id for id, _ in _entries(filters.video_id)])
    # `is` on a channel matches its id too. The name covers cards that do not give the id.
    channels = [key for entry in _entries(filters.channel_id) for key in entry if key]
    blocks.add_values("channel", "channel", "is", channels)
    for bounds in _blocked_lengths(*filters.length, options.get("vidLength_type")):
        blocks.add("length filter", {"attribute": "duration", **bounds})
    if options.get("shorts"):
        blocks.quotas.append({"attribute": "short", "at_most": 0})
    comments = (entry for entry, _ in _entries(filters.comment))
    blocks.left_out += [f"comment filter {entry}: comments are not filtered" for entry in comments]
    blocks.left_out += [text for key, text in _OPTIONS_LEFT.items() if options.get(key)]
    return parse_rules({"quotas": blocks.quotas} if blocks.quotas else {}), blocks.left_out


def _entries(lines: list[str | None]) -> Iterator[tuple[str, str | None]]:
    """Each entry, with the name that the comment just above it gives."""
    name = None
    for line in ((line or "").strip() for line in lines):
        if line and not line.startswith("//"):
            yield line, name
        name = found[1] if (found := _MENU_COMMENT.fullmatch(line)) else None


def _blocked_lengths(low: float | None, high: float | None, mode: object) -> list[dict[str, float]]:
    """In BlockTube a range to block needs both ends, while a range to allow may have one."""
    if mode == "block":
        return [] if low is None or high is None else [{"min": low, "max": high}]
    return [{key: end} for key, end in (("below", low), ("above", high)) if end is not None]

"""Writes a scraper's tables as a person would: one line for each field."""

from collections.abc import Mapping
from typing import Any

import tomli_w


def scraper_text(table: Mapping[str, Any]) -> str:
    sections = [("", _without(table, "page", "shelf", "feeds"))]
    if "page" in table:
        sections.append(("[page]\n", table["page"]))
    if shelf := table.get("shelf"):
        sections += [
            ("[shelf]\n", _without(shelf, "fields")),
            ("[shelf.fields]\n", shelf["fields"]),
        ]
    for feed in table.get("feeds", ()):
        sections.append(("[[feeds]]\n", _without(feed, "fields")))
        sections.append(("[feeds.fields]\n", feed.get("fields", {})))
    return "\n".join(
        header + "".join(f"{key} = {_value(value)}\n" for key, value in keys.items())
        for header, keys in sections
    )


def _without(table: Mapping[str, Any], *keys: str) -> Mapping[str, Any]:
    return {key: value for key, value in table.items() if key not in keys}


def _value(value: Any) -> str:
    if isinstance(value, dict):
        if value.keys() == {"select"}:
            return _value(value["select"])
        return "{ " + ", ".join(f"{key} = {_value(each)}" for key, each in value.items()) + " }"
    if isinstance(value, list):
        if len(value) > 1:
            return "[\n" + "".join(f"  {_value(each)},\n" for each in value) + "]"
        if not value:
            return "[]"
        return _value(value[0]) if isinstance(value[0], dict) else f"[{_value(value[0])}]"
    if {"\\", '"'} & set(value) and "'" not in value and value.isprintable():
        return f"'{value}'"  # spares patterns and selectors their escapes
    return tomli_w.dumps({"v": value}).removeprefix("v = ").rstrip("\n")

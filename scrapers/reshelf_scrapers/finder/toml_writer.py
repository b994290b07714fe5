"""Writes a scraper's tables as a person would: one line for each field."""

from collections.abc import Mapping
from typing import Any

import tomli_w


def scraper_text(table: Mapping[str, Any]) -> str:
    sections = {"": {key: value for key, value in table.items() if key not in ("page", "shelf")}}
    if shelf := table.get("shelf"):
        sections["[page]\n"] = table["page"]
        sections["[shelf]\n"] = {key: value for key, value in shelf.items() if key != "fields"}
        sections["[shelf.fields]\n"] = shelf["fields"]
    return "\n".join(
        header + "".join(f"{key} = {_value(value)}\n" for key, value in keys.items())
        for header, keys in sections.items()
    )


def _value(value: Any) -> str:
    if isinstance(value, dict):
        if value.keys() == {"select"}:
            return _value(value["select"])
        return "{ " + ", ".join(f"{key} = {_value(each)}" for key, each in value.items()) + " }"
    if isinstance(value, list):
        if len(value) > 1:
            return "[\n" + "".join(f"  {_value(each)},\n" for each in value) + "]"
        return _value(value[0]) if isinstance(value[0], dict) else f"[{_value(value[0])}]"
    if {"\\", '"'} & set(value) and "'" not in value and value.isprintable():
        return f"'{value}'"  # spares patterns and selectors their escapes
    return tomli_w.dumps({"v": value}).removeprefix("v = ").rstrip("\n")

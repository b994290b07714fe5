"""The kinds of string in a scraper file, each with its validation."""

from collections.abc import Callable
from functools import lru_cache
from typing import Annotated

import jmespath
from pydantic import AfterValidator, GetPydanticSchema, ValidationInfo
from pydantic_core import core_schema
from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from reshelf_scrapers.parts import part_selector
from reshelf_scrapers.patterns import compile_pattern
from reshelf_scrapers.urls import UrlTemplate, split_url


def matching(pattern: str, rule: str, max_length: int | None = None) -> GetPydanticSchema:
    """Constrains a key of a scraper file to a pattern. Its error gives the rule, in words."""
    text = core_schema.str_schema(pattern=pattern, max_length=max_length)
    schema = core_schema.custom_error_schema(text, "misspelt", custom_error_message=rule)
    return GetPydanticSchema(lambda _type, _handler: schema)


@lru_cache(maxsize=1024)  # each check builds a parser
def check_selector(selector: str) -> str:
    """The selector, or a ValueError if it is not CSS."""
    try:
        LexborHTMLParser("").css(selector)
    except SelectolaxError:
        raise ValueError(f"{selector!r} is not a CSS selector") from None
    return selector


def _check_pattern(pattern: str, info: ValidationInfo) -> str:
    # The tests check the bundled patterns. Compiling them all here would slow every start.
    if info.context != "bundled":
        compile_pattern(pattern)
    return pattern


def _check_path(path: str) -> str:
    try:
        jmespath.compile(path)
    except ValueError:
        raise ValueError(f"{path!r} is not a JMESPath expression") from None
    return path


def _check_host(host: str) -> str:
    name = host.strip().removeprefix("*.")
    parts = split_url(name if "://" in name else f"https://{name}")
    if not parts or parts[1] != "/":
        raise ValueError(f"{host!r} is not a host, such as films.example or 127.0.0.1:8123")
    return ("*." if host.startswith("*.") else "") + parts[0]


def _accepted_by(parse: Callable[[str], object]) -> AfterValidator:
    """Keep a string as it is, provided that `parse` raises no ValueError on it."""

    def check(text: str) -> str:
        parse(text)
        return text

    return AfterValidator(check)


Selector = Annotated[str, AfterValidator(check_selector)]
JsonPath = Annotated[str, AfterValidator(_check_path)]
Host = Annotated[str, AfterValidator(_check_host)]
Pattern = Annotated[str, AfterValidator(_check_pattern)]
Part = Annotated[str, _accepted_by(part_selector)]
UrlFormat = Annotated[str, _accepted_by(UrlTemplate)]
ItemPath = Annotated[str, matching(r"^/[^{}]*\{id\}[^{}]*$", "must be a path such as /film/{id}")]
ApiUrl = Annotated[
    str,
    matching(
        r"^https?://[a-z0-9.:-]+/[^{}]*(?:\{id\}|\{site\}[^{}]*\{id\}|\{id\}[^{}]*\{site\})[^{}]*$",
        "must be a whole address with one {id} and at most one {site}",
    ),
]

"""Fields as a drafted scraper file spells them."""

from typing import Any, TypeAlias

from reshelf_scrapers.fields import Scope
from reshelf_scrapers.model import Value
from reshelf_scrapers.spec import FieldSpec

Field: TypeAlias = dict[str, Any]

MAX_VALUE_LENGTH = 60


def make_field(selector: str, kind: str = "text", **more: str | None) -> Field:
    given = {key: value for key, value in more.items() if value}
    return {"select": selector} | given | ({} if kind == "text" else {"as": kind})


def read(scope: Scope, field: Field) -> Value | None:
    return scope.read([FieldSpec.model_validate(field)])


def read_each(scopes: list[Scope], field: Field) -> list[Value | None]:
    spec = [FieldSpec.model_validate(field)]
    return [scope.read(spec) for scope in scopes]


def is_value(value: Value | None) -> bool:
    """Whether it is short enough to be an attribute, and not a sentence."""
    texts = value if isinstance(value, list) else [value]
    return value is not None and all(len(str(text)) <= MAX_VALUE_LENGTH for text in texts)


def with_year(fields: dict[str, list[Field]]) -> dict[str, list[Field]]:
    """Add a `year` field based on the date, as rules use years more often than dates."""
    if "published" not in fields or "year" in fields:
        return fields
    return fields | {"year": [field | {"as": "year"} for field in fields["published"]]}

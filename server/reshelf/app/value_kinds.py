"""Numbers and flags that an imported file gives as text."""

from collections.abc import Mapping

from reshelf.errors import BadInput
from reshelf.labels.files import typed_values
from reshelf_scrapers import Value
from reshelf_scrapers.model import KIND_BY_TYPE


def typed(name: str, value: Value, kinds: Mapping[str, str]) -> Value:
    """Reads "1994" as 1994 and "yes" as true, if the site gives the attribute as that kind."""
    kind = kinds.get(name)
    if not isinstance(value, str) or kind not in ("number", "flag"):
        return value
    [read] = typed_values([value.strip()])
    if KIND_BY_TYPE[type(read)] != kind:
        wanted = "a number" if kind == "number" else "true or false"
        raise BadInput(f"its {name}, {value[:80]!r}, is not {wanted}")
    return read

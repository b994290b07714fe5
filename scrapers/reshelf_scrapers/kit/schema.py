"""The JSON Schema of a scraper file, for editors."""

import ast
import inspect
import json
from itertools import pairwise
from typing import Any

from reshelf_scrapers import spec

SCHEMA_FILE = "scraper.schema.json"
_DIALECT = "https://json-schema.org/draft/2020-12/schema"


def schema_text() -> str:
    """The schema, with each key's docstring as its description."""
    whole: dict[str, Any] = {"$schema": _DIALECT} | spec.ScraperSpec.model_json_schema()
    docstrings = _key_docstrings()
    for table_name, table in {**whole["$defs"], "ScraperSpec": whole}.items():
        model = getattr(spec, table_name)
        for name, field in model.model_fields.items():
            for owner in model.__mro__:
                if text := docstrings.get((owner.__name__, name)):
                    table["properties"][field.alias or name]["description"] = text
    # A file that extends another takes from it whatever it leaves out.
    whole |= {"if": {"required": ["extends"]}, "else": {"required": whole.pop("required")}}
    return json.dumps(whole, indent=2) + "\n"


def _key_docstrings() -> dict[tuple[str, str], str]:
    """By class and key. Pydantic can read these too, but would do so at every start."""
    return {
        (table.name, ast.unparse(key.target)): ast.literal_eval(text.value)
        for table in ast.parse(inspect.getsource(spec)).body
        if isinstance(table, ast.ClassDef)
        for key, text in pairwise(table.body)
        if isinstance(key, ast.AnnAssign) and isinstance(text, ast.Expr)
    }

"""Tools for authors of scrapers: fixtures, their checker, and the schema for editors."""

from reshelf_scrapers.kit.checker import Report, check
from reshelf_scrapers.kit.scaffold import addresses_text, fixture_files
from reshelf_scrapers.kit.schema import SCHEMA_FILE, schema_text

__all__ = ["SCHEMA_FILE", "Report", "addresses_text", "check", "fixture_files", "schema_text"]

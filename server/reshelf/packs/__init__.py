"""Packs: rules and scrapers that others share, as data. docs/packs.md describes them."""

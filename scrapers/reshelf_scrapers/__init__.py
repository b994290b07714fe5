"""Scrapers for Reshelf, and all that a plugin needs to import."""

from reshelf_scrapers.model import Address, Item, Page, Value

__all__ = ["Address", "Item", "Page", "Value"]

"""Finds the shelf or feed on a page of any site, and drafts a scraper for it."""

from reshelf_scrapers.finder.draft import (
    Draft,
    draft_extension,
    draft_feed,
    draft_scraper,
    find_page,
)

__all__ = ["Draft", "draft_extension", "draft_feed", "draft_scraper", "find_page"]

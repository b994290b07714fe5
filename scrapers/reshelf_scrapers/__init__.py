"""Scrapers for Reshelf, and all that a plugin needs to import."""

from reshelf_scrapers.document import Document
from reshelf_scrapers.errors import (
    BadScraper,
    Gone,
    PastLimit,
    ScrapeError,
    ScraperFault,
    SlowPattern,
    Wall,
    WrongItem,
)
from reshelf_scrapers.extraction import read_page
from reshelf_scrapers.feeds import read_feeds
from reshelf_scrapers.file_scraper import FileScraper
from reshelf_scrapers.loader import load_file, scraper_from
from reshelf_scrapers.model import Address, Item, Page, Value
from reshelf_scrapers.patterns import compile_pattern
from reshelf_scrapers.registry import Registry
from reshelf_scrapers.scraper import Preset, Scraper
from reshelf_scrapers.spec import Feed
from reshelf_scrapers.urls import host_of, is_loopback, origin_of, split_url
from reshelf_scrapers.walls import wall_at

__all__ = [
    "Address",
    "BadScraper",
    "Document",
    "Feed",
    "FileScraper",
    "Gone",
    "Item",
    "Page",
    "PastLimit",
    "Preset",
    "Registry",
    "ScrapeError",
    "Scraper",
    "ScraperFault",
    "SlowPattern",
    "Value",
    "Wall",
    "WrongItem",
    "compile_pattern",
    "host_of",
    "is_loopback",
    "load_file",
    "origin_of",
    "read_feeds",
    "read_page",
    "scraper_from",
    "split_url",
    "wall_at",
]

"""Limits on a page's size and nesting, all set well above what real pages need."""

MAX_PAGE_SIZE = 16_000_000
MAX_TAGS = 300_000
MAX_DEPTH = 1_000
MAX_TAG_ATTRIBUTES = 500
MAX_REOPENED = 2_000_000  # unclosed tags such as <b>, times the page's tags
MAX_OVERLAP = 30  # matches of one selector, each inside the last
MAX_URL_LENGTH = 8_192
MAX_SHELVES = 50  # elements tried for one layout
MAX_RELATED = 1_000
MAX_FEED_CARDS = 5_000
MAX_ROWS = 10  # elements after a card that belong to it
MAX_ATTRIBUTES = 100
MAX_TEXT_LENGTH = 2_000
MAX_LIST_LENGTH = 100

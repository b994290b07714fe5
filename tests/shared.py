"""Reference pages and data sets, which are no part of the project. Tests skip without them."""

import gzip
import json
import os
from pathlib import Path

import pytest

SHARED = Path(os.environ.get("RESHELF_SHARED", Path(__file__).parents[2] / "shared"))

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="no reference pages or data sets")


def saved_page(name):
    """The text of a saved page, such as `imdb/tt3159106.html.gz`."""
    return gzip.decompress((SHARED / "pages" / name).read_bytes()).decode()


def saved_index(site):
    """Each saved page's file, address and true list; empty without the reference folder."""
    index = SHARED / "pages" / site / "index.json"
    return json.loads(index.read_text()) if index.exists() else []

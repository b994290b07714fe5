"""Amazon's orders. The addresses, cards and gift messages beside them are never kept."""

import re

from reshelf.history.harvest import NO_ID, Harvest
from reshelf.tabular import Table
from reshelf.tabular.numbers import MISSING

_STORE = ["Website", "Marketplace"]


def read(table: Table, harvest: Harvest) -> str | None:
    if not table.find_header("ASIN", "Order Date", _STORE):
        return None
    asins, titles, dates, statuses, stores = table.columns(
        "ASIN", ["Product Name", "Title"], "Order Date", "Order Status", _STORE
    )
    times = table.times(dates, day_first=harvest.choices.day_first)
    for asin, title, at, status, store in zip(asins, titles, times, statuses, stores, strict=True):
        # A spreadsheet takes a book's ASIN for a number, and drops its leading zeros.
        asin = asin.zfill(10) if asin.isdecimal() else asin.upper()
        if status.lower().startswith("cancel"):
            harvest.skip("cancelled")
        elif not re.fullmatch(r"[A-Z0-9]{10}", asin):
            harvest.skip(NO_ID)
        else:
            host = f"www.{store.lower().removeprefix('www.')}"
            harvest.add(f"https://{host}/dp/{asin}", "" if title.lower() in MISSING else title, at)
    return "Amazon orders"

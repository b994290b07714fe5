"""Each bundled scraper, whole, beside Beautiful Soup with lxml merely parsing the same page.

Both start from the page's text. They take turns and are timed by CPU time; a page's figure is the
median of its rounds, and a scraper's the median of its pages. JSON replies are left out, since
Beautiful Soup does not parse them.
"""

import argparse
import gc
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import median

from bs4 import BeautifulSoup

from benchmarks.report import header, row, verdict
from reshelf_scrapers import Registry
from reshelf_scrapers.loader import BUNDLED
from tests.scrapers.saved import is_true_list, read_saved, saved_pages

ROUNDS = 7
TARGET_SPEEDUP = 8
TARGET_LINES = 50


def milliseconds(work):
    gc.collect()  # neither pays for the other's garbage
    start = time.process_time()
    work()
    return (time.process_time() - start) * 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=Path, required=True, help="the folder of saved pages")
    timings, true = defaultdict(list), []
    for saved in saved_pages(parser.parse_args().pages, Registry()):
        scraper, entry, text = saved
        true.append(is_true_list(read_saved(*saved), entry))
        if entry["kind"] != "api":
            both = partial(read_saved, *saved), partial(BeautifulSoup, text, "lxml")
            rounds = [[milliseconds(work) for work in both] for _ in range(ROUNDS)]
            timings[scraper.name].append([median(column) for column in zip(*rounds, strict=True)])

    header("scraper", "pages", "ours, ms", "soup, ms", "speed-up", "worst", f"{TARGET_SPEEDUP}x")
    every_page = [page for pages in timings.values() for page in pages]
    for name, pages in [*sorted(timings.items()), ("all", every_page)]:
        ours, soup = map(median, zip(*pages, strict=True))
        ratios = [theirs / mine for mine, theirs in pages]
        figures = (f"{each:.1f}" for each in (ours, soup, median(ratios), min(ratios)))
        row(name, len(pages), *figures, verdict(median(ratios) >= TARGET_SPEEDUP))

    lines = [
        sum(len(file.read_text().splitlines()) for file in files)
        for folder in (BUNDLED / "fixtures").iterdir()
        if (files := [*BUNDLED.glob(f"{folder.name}.*"), *BUNDLED.glob(f"_{folder.name}/*.py")])
    ]
    print(f"\nTrue list, in order: {sum(true)} of {len(true)} files: {verdict(all(true))}.")
    print(
        f"Median length of the {len(lines)} scrapers: {median(lines):.0f} lines, "
        f"target under {TARGET_LINES}: {verdict(median(lines) < TARGET_LINES)}."
    )


if __name__ == "__main__":
    main()

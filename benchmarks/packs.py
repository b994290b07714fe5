"""The time that a pack of 50,000 blocked channels adds to a shelf: `python -m benchmarks.packs`."""

import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import tomli_w

from benchmarks.report import header, row, verdict
from reshelf.app import packs
from reshelf.app.schemas import ShelfRequest
from reshelf.app.service import Service
from reshelf.packs import installed
from reshelf.rules import parse_rules
from tests.shared import saved_page

TARGET_MS = 5
CHANNELS = 50_000
ROUNDS = 60
SITE = "www.youtube.com"
URL = f"https://{SITE}/watch?v=0J2_YGuNrDo"
OWN_RULES = {
    "no rules, so that the pack starts a search": [],
    "one blocked channel": [{"attribute": "channel", "is": "Mine", "at_most": 0}],
    "a block, a cap and a hidden video": [
        {"attribute": "channel", "is": [f"Mine {n}" for n in range(50)], "at_most": 0},
        {"attribute": "channel", "each": True, "at_most": 2},
        {"attribute": "id", "is": "aqz-KE-bpKQ", "at_most": 0},
    ],
}


def cpu_ms(work):
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def shelf(service, html=None):
    """The first list, which waits for no fetch."""
    return service._begin(ShelfRequest(URL, html, wait=False)).snapshot()


def blocklist(on_page):
    names = [*(f"Chaîne {n}" for n in range(CHANNELS - len(on_page))), *on_page]
    quota = {"attribute": "channel", "is": names, "at_most": 0}
    return tomli_w.dumps({"name": "blocklist", "rules": {SITE: {"quotas": [quota]}}}).encode()


def compare(services, work):
    """The median for each service. They take turns, so that they meet the same load."""
    times = [[cpu_ms(lambda s=s: work(s)) for s in services] for _ in range(ROUNDS)]
    return [median(column) for column in zip(*times, strict=True)]


def main():
    html = saved_page("youtube/watch-rendered-lockup-2026-01.html.gz")
    header("the reader's rules", "no pack, ms", "with the pack", "added", f"under {TARGET_MS} ms")
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        both = [stack.enter_context(Service.open(Path(folder) / name)) for name in "ab"]
        for service in both:
            cards = shelf(service, html).original
        text = blocklist([card.attributes["channel"] for card in cards[:3]])
        adding = cpu_ms(lambda: packs.add(both[1], packs.from_text(text)))
        for name, quotas in OWN_RULES.items():
            for service in both:
                rules = {"budget": 0, "quotas": quotas} if quotas else {"budget": 0}
                service.store.rules.set(SITE, parse_rules(rules))
            assert cards[0].id not in {item.id for item in shelf(both[1]).items}
            without, with_pack = compare(both, shelf)
            added = with_pack - without
            row(
                name,
                *(f"{ms:.1f}" for ms in (without, with_pack, added)),
                verdict(added < TARGET_MS),
            )
        installed._parsed.clear()
        first = cpu_ms(lambda: shelf(both[1]))
    print(f"\nAdding the pack: {adding:.0f} ms. The first shelf of a process: {first:.0f} ms.")


if __name__ == "__main__":
    main()

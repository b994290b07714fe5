"""How soon the extension draws its shelf, and what it costs a busy page. In headless Chromium."""

import argparse
import gzip
import json
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.report import header, row, verdict
from reshelf.demo import STARTER_RULES, demo_site
from tests.browser.chromium import Chromium
from tests.browser.rig import paired_rig
from tests.browser.tab import eventually

TARGET_MS = 150
IMDB_TARGET_MS = 100  # its first list misses a quota
TARGET_SHARE = 0.005
PAGE_ONLY = ("Layout", "PrePaint")  # these tell the page's thread from the worker's
TRACED = ["devtools.timeline", "v8.execute"]
SAVED = {
    "youtube/watch-rendered-lockup-2026-01.html.gz": {
        "quotas": [{"attribute": "channel", "each": True, "at_most": 1}]
    },
    "imdb/tt26581740.html.gz": {"quotas": [{"attribute": "year", "max": 1999, "at_least": 3}]},
    "amazon/combr-catecismo-also-bought.html.gz": {"k": 5},
}

# Takes the widgets out as the page is parsed, before the extension can have read them.
HOLD_BACK = """addEventListener("readystatechange", () => {
  window.held ??= [...document.querySelectorAll(%s)].map((widget) => {
    const mark = new Comment();
    widget.replaceWith(mark);
    return [mark, widget];
  });
}, { capture: true })"""

PUT_BACK = """new Promise((resolve) => {
  const start = performance.now();
  new MutationObserver(() => {
    if (one("[data-reshelf-shelf=restocked], [covering]")) resolve(performance.now() - start);
  }).observe(document, { attributeFilter: ["data-reshelf-shelf", "covering"], subtree: true });
  for (const [mark, widget] of window.held) mark.replaceWith(widget);
})"""

MUTATE = """new Promise((resolve) => {
  const busy = (%s).appendChild(document.createElement("span"));
  let count = 0;
  const timer = setInterval(() => {
    busy.textContent = document.body.dataset.count = ++count;
  }, 1000 / 60);
  setTimeout(() => resolve(count, clearInterval(timer)), %d);
})"""


def without_widget(rig, url, html):
    """A tab whose page has loaded and come to rest, all but the site's widget."""
    tab = rig.browser.open("about:blank")
    tab.page.add_init_script(HOLD_BACK % json.dumps(rig.get("/v1/locate", url=url)["shelf"]))
    if html:
        tab.serve(url, html)
    tab.page.goto(url)
    tab.page.wait_for_timeout(1000)
    return tab


def time_to_draw(rig, page):
    tab = without_widget(rig, *page)
    milliseconds = tab.run(PUT_BACK)
    tab.close()
    return milliseconds


def time_in_our_scripts(rig, tab, expression):
    """The expression's value, and the CPU seconds that the page spent in our scripts meanwhile."""
    events, done = [], []
    session = tab.page.context.new_cdp_session(tab.page)
    session.on("Tracing.dataCollected", lambda chunk: events.extend(chunk["value"]))
    session.on("Tracing.tracingComplete", done.append)
    session.send("Tracing.start", {"traceConfig": {"includedCategories": TRACED}})
    value = tab.run(expression)
    session.send("Tracing.end")
    eventually(lambda: done, pause=lambda _: tab.page.wait_for_timeout(50))
    # Code after an `await` runs as a microtask, whose owner a trace does not name, so all count.
    ours = [
        event
        for event in events
        if event["name"] == "RunMicrotasks"
        or (event["name"] == "FunctionCall" and rig.origin in event["args"]["data"].get("url", ""))
    ]
    assert ours, "the trace shows none of the extension's scripts"
    thread = next((e["pid"], e["tid"]) for e in events if e["name"] in PAGE_ONLY)
    spent = end = 0
    for event in sorted(ours, key=lambda event: event["ts"]):
        if (event["pid"], event["tid"]) == thread and event["ts"] >= end:  # not inside another
            spent, end = spent + event.get("tdur", 0), event["ts"] + event.get("dur", 0)
    return value, spent / 1e6


def cost_of_mutations(rig, tab, where, seconds):
    """Mutations a second, the share of the time spent in our scripts, and calls to the service."""
    rig.calls.clear()
    mutations, spent = time_in_our_scripts(rig, tab, MUTATE % (where, seconds * 1000))
    return mutations / seconds, spent / seconds, len(rig.calls)


def report_drawing(rig, pages, rounds):
    header("page", "widget to shelf, median ms", "least to most", "target")
    for name, page in pages.items():
        times = [time_to_draw(rig, page) for _ in range(rounds + 1)][1:]  # after a warm-up
        spread = f"{min(times):.0f} to {max(times):.0f}"
        middle, target = median(times), IMDB_TARGET_MS if name.startswith("imdb") else TARGET_MS
        row(name, f"{middle:.0f}", spread, f"{target}: {verdict(middle <= target)}")


def report_busy_page(rig, name, page, seconds):
    header(f"{name}, mutating", "a second", "main thread", "calls", "under 0.5%, no call")

    def report(label, where):
        rate, share, calls = cost_of_mutations(rig, tab, where, seconds)
        met = share < TARGET_SHARE and not calls
        row(label, f"{rate:.0f}", f"{share:.2%}", calls, verdict(met))

    tab = without_widget(rig, *page)
    tab.page.wait_for_timeout(5000)  # for its first seconds a page is watched more closely
    report("while it has no widget", "document.body")
    tab.run(PUT_BACK)
    tab.settled()
    report("outside the widget", "document.body")
    report("inside the widget", "one('[data-reshelf-original]')")
    tab.close()


def saved_pages(rig, folder):
    """Each saved page's address and markup, with its site switched on."""
    pages = {}
    for file, rules in SAVED.items():
        path = folder / file
        index = json.loads(path.with_name("index.json").read_text())
        url = next(entry["url"] for entry in index if entry["file"] == path.name)
        html = gzip.decompress(path.read_bytes()).decode()
        rig.switch_on(host := url.split("/")[2])
        rig.set_rules(host, rules)
        pages[f"{path.parent.name}, {len(html) / 1e6:.1f} MB"] = url, html
    return pages


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=Path, help="the folder of saved pages")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--seconds", type=int, default=8, help="of mutations, in each case")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as home,
        demo_site() as demo,
        paired_rig(Path(home), Chromium) as rig,
    ):
        demo.install_scraper(rig.home / "scrapers")
        rig.set_rules(demo.site, STARTER_RULES)
        pages = saved_pages(rig, options.pages) if options.pages else {}
        pages["demo"] = demo.film_url(), None
        report_drawing(rig, pages, options.rounds)
        report_busy_page(rig, *next(iter(pages.items())), options.seconds)


if __name__ == "__main__":
    main()

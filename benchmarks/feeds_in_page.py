"""How soon the extension judges a feed's cards, and at what cost, on a mock of YouTube."""

import argparse
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.extension import time_in_our_scripts
from benchmarks.report import header, row, verdict
from tests.browser.chromium import Chromium
from tests.browser.firefox import Firefox
from tests.browser.rig import paired_rig
from tests.browser.tube import BLOCK, BLOCKED, Tube

BATCH_MS = 50
GROWTH = 1.5
SHARE = 0.01
SHOWN_MS = 1000
MANY_CARDS = 2000

# From the site's adding 30 cards until the last of them is shown or hidden.
ADD_BATCH = """new Promise((resolve) => setTimeout(() => {
  const last = () => one("#contents").lastElementChild.previousElementSibling;
  const list = one("#contents");
  tube.add();
  const [start, card] = [performance.now(), last()];
  const observer = new MutationObserver(() => {
    if (card.dataset.reshelf === "waiting") return;
    observer.disconnect();
    resolve(performance.now() - start);
  });
  observer.observe(list, { subtree: true, attributeFilter: ["data-reshelf"] });
}, 150))"""

# A fast reader: 1,500 pixels a second, which is a batch of cards about every second.
SCROLL = """new Promise((resolve) => {
  scrollTo(0, 1e7);
  const [start, top] = [performance.now(), scrollY];
  (function frame() {
    const elapsed = performance.now() - start;
    scrollTo(0, top + 1.5 * elapsed);
    elapsed < %d ? requestAnimationFrame(frame) : resolve();
  })();
})"""

TIME_TO_SHOW = """new Promise((resolve) => {
  tube.add();
  const start = performance.now();
  const card = one("#contents").lastElementChild.previousElementSibling;
  (function frame() {
    isSeen(card) ? resolve(performance.now() - start) : requestAnimationFrame(frame);
  })();
})"""


def open_home(tube, rules=BLOCK, **settings):
    tab = tube.open("/", rules, watched=False, fillsAtOnce=True, **settings)
    if rules:
        tab.wait("feedLine()?.endsWith('hidden')")
    return tab


def report_batches(rig, tube, rounds, seconds):
    tab = open_home(tube)
    first = median(tab.run(ADD_BATCH) for _ in range(rounds))
    row("a batch of 30, ms", f"{first:.0f}", verdict(first <= BATCH_MS))
    while tab.run("one('#contents').childElementCount") < MANY_CARDS:
        tab.run(ADD_BATCH)
    late = median(tab.run(ADD_BATCH) for _ in range(rounds))
    row(f"the same after {MANY_CARDS:,} cards", f"{late:.0f}", verdict(late <= GROWTH * first))
    if rig.browser.name == "chromium":
        loads = tab.run("tube.loads")
        _, spent = time_in_our_scripts(rig, tab, SCROLL % (seconds * 1000))
        label = f"main thread while scrolling, with {tab.run('tube.loads') - loads} batches"
        row(label, f"{spent / seconds:.2%}", verdict(spent / seconds < SHARE))
    tab.close()


def report_loading(tube):
    def loads(rules):
        tab = open_home(tube, rules, onlyChannel=BLOCKED)
        for top in range(0, 20_001, 500):
            tab.run(f"new Promise((done) => setTimeout(done, 150, scrollTo(0, {top})))")
        count = tab.run("tube.loads")
        tab.close()
        return count

    without_us, with_us = loads({}), loads(BLOCK)
    met = verdict(with_us <= 2 * without_us)
    row("loads with every card blocked / with no rules", f"{with_us} / {without_us}", met)


def report_trouble(rig, tube):
    def report(label):
        ms = tab.run(TIME_TO_SHOW)
        row(f"ms until a card shows, service {label}", f"{ms:.0f}", verdict(ms <= SHOWN_MS))

    tab = open_home(tube)
    answers = rig.hold("/v1/")
    report("hanging")
    answers.release()
    tab.wait("feedLine()?.endsWith('hidden')")
    with rig.service_stopped():
        report("down")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--browser", choices=["chromium", "firefox"], default="chromium")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--seconds", type=int, default=10, help="of scrolling")
    options = parser.parse_args()
    browser = {"chromium": Chromium, "firefox": Firefox}[options.browser]
    with tempfile.TemporaryDirectory() as home, paired_rig(Path(home), browser) as rig:
        tube = Tube(rig)
        header(options.browser, "measured", "target")
        report_batches(rig, tube, options.rounds, options.seconds)
        report_loading(tube)
        report_trouble(rig, tube)


if __name__ == "__main__":
    main()

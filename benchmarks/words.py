"""Times reading the collected wishes. Run it as `python -m benchmarks.words`."""

import statistics
import time

from reshelf.rules.grammar import read
from tests.words.scoring import WISHES
from tests.words.sites import SITES


def milliseconds(site: str, text: str) -> float:
    start = time.process_time()
    read(text, SITES[site])
    return (time.process_time() - start) * 1000


if __name__ == "__main__":
    times = [
        statistics.median(milliseconds(site, text) for _ in range(5)) for site, text, _ in WISHES
    ]
    median, slowest = statistics.median(times), max(times)
    print(f"{len(times)} wishes: median {median:.1f} ms, slowest {slowest:.1f} ms")

"""Import speed and memory through the command, reads on a large history, and estimates' quality."""

import argparse
import csv
import io
import json
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.report import header, row, verdict
from benchmarks.running import COMMAND, environment
from reshelf.app import history, labels
from reshelf.app.service import Service
from reshelf.history.harvest import Choices
from reshelf.home import Home
from reshelf.labels import embedder, estimates
from reshelf.labels.nearness import nearness
from reshelf.labels.topics import Card, topic_model
from reshelf.store import Store
from reshelf.store.entry import RECENT
from reshelf.tabular import Table
from reshelf_scrapers import Item
from tests.history import samples

SMALL, LARGE = 20_000, 200_000
SITE = "www.youtube.com"
WORDS = [
    "how",
    "we",
    "built",
    "река",
    "live",
    "2024",
    "café",
    "review",
    "音楽",
    "🎸",
    "the",
    "best",
]
# Takeout puts a paragraph like this under every entry.
CAPTION = "<b>Why is this here?</b><br>&emsp;" + "This activity was saved to your account. " * 12
WRITERS = {
    "JSON": samples.takeout_json,
    "HTML": lambda titles: samples.takeout_html(titles, detail=CAPTION),
}
# A child's peak memory includes its parent's at the fork, so a small process does the forking.
MEASURE = (
    "import resource, subprocess, sys;"
    "subprocess.run(sys.argv[1:], check=True, capture_output=True);"
    "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
    "print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)"
)


def table(names, rows):
    header(*names)
    for cells in rows:
        row(*cells)


def imported(path, home):
    command = [sys.executable, "-c", MEASURE, COMMAND, "history", "import"]
    printed = subprocess.check_output([*command, path], env=environment(home))
    return map(float, printed.split())


def imports(folder):
    chance, rows = random.Random(0), []
    for form, write in WRITERS.items():
        used = {}
        for size in (SMALL, LARGE):
            path = folder / "export"
            path.write_text(write(" ".join(chance.choices(WORDS, k=9)) for _ in range(size)))
            used[size] = [*imported(path, str(folder / f"{form}-{size}"))]
        ratio, memory = used[LARGE][0] / used[SMALL][0], used[LARGE][1]
        rows.append(
            [
                f"{form}, {path.stat().st_size / 1e6:.0f} MB",
                *(f"{used[size][0]:.1f} s" for size in used),
                f"{ratio:.1f}",
                f"{memory:.0f} MB",
                verdict(ratio <= 12 and memory < 500),
            ]
        )
    table(["Takeout", "20,000", "200,000", "ratio (12 at most)", "memory (under 500 MB)", ""], rows)


def large_files(size):
    """One file of each kind, by its name. Only in the scrobbles do items repeat."""
    chance = random.Random(0)
    pick = chance.randint
    rows = [
        (id, f"{' '.join(chance.choices(WORDS, k=4))} {id}", f"20{pick(10, 25)}-03-{pick(10, 28)}")
        for id in chance.sample(range(10**7), size)
    ]

    def csv_text(first_line, line):
        return "\n".join([first_line, *(line(*each) for each in rows)])

    return {
        "history: IMDb": csv_text(
            "Const,Your Rating,Date Rated,Title,IMDb Rating,Year,Genres,Num Votes,Directors",
            lambda id, title, day: f'tt{id:07},8,{day},{title},7.5,1984,"Crime, War",{id},D {id}',
        ),
        "history: Letterboxd": csv_text(
            "Date,Name,Year,Letterboxd URI,Rating",
            lambda id, title, day: f"{day},{title},1984,https://boxd.it/{id:x},3.5",
        ),
        "history: Last.fm": csv_text(
            "uts,artist,album,track",
            lambda id, title, _: f"{17 * 10**8 + id},Artist {id % 3000},Album,{title}",
        ),
        "history: Takeout JSON": samples.takeout_json(title for _, title, _ in rows),
        "labels: domains": csv_text("domain,leaning", lambda id, *_: f"s{id}.example,left"),
        "labels: addresses": csv_text(
            "url,calm", lambda id, *_: f"https://www.imdb.com/title/tt{id:07}/,yes"
        ),
    }


def rates(folder, size=100_000):
    """Processor time, from a file's bytes to a committed store, without starting Python."""
    rows = []
    for number, (name, text) in enumerate(large_files(size).items()):
        with Service.open(folder / f"rate-{number}") as service:
            service.scrapers.all()
            data, start = text.encode(), time.process_time()
            if name.startswith("labels"):
                labels.import_table(service, Table(data, name), "")
            else:
                history.import_file(service, io.BytesIO(data), name, Choices())
            rate = size / (time.process_time() - start)
        rows.append([name, f"{rate:,.0f}", verdict(rate >= 100_000)])
    table(["import", "rows a second (100,000 at least)", ""], rows)


def reads(folder):
    ids = map(samples.video_id, range(0, 30_000, 100))
    met = [Item(SITE, id, f"https://{SITE}/watch?v={id}", f"Video {id}") for id in ids]
    calls = {
        "which of 300 items were seen": lambda history: history.seen(SITE, met, False),
        f"the latest {RECENT:,} entries": lambda history: history.latest(SITE, RECENT),
    }
    stores = [Store(Home(folder / f"JSON-{size}").database) for size in (SMALL, LARGE)]

    def median(call, store):
        times = []
        for _ in range(21):
            start = time.process_time()
            call(store.history)
            times.append(time.process_time() - start)
        return f"{statistics.median(times) * 1000:.1f} ms"

    rows = [[name, *(median(call, store) for store in stores)] for name, call in calls.items()]
    table(["read", "20,000", "200,000"], rows)


def scored(name, guesses, truths):
    made = [guess == truth for guess, truth in zip(guesses, truths, strict=True) if guess in truths]
    commonest = max(map(truths.count, set(truths))) / len(truths)
    shares = (len(made) / len(truths), sum(made) / len(made), commonest)
    return [name, len(truths), *(f"{share:.0%}" for share in shares)]


def film_genres(embed, data):
    """Films of one genre, the same number of each."""
    genres = ["Comedy", "Documentary", "Drama", "Horror"]
    with (data / "ml-latest-small" / "movies.csv").open(encoding="utf-8") as file:
        films = [
            (film["title"].rpartition(" (")[0], film["genres"]) for film in csv.DictReader(file)
        ]
    chance = random.Random(0)
    films = [f for genre in genres for f in chance.sample([f for f in films if f[1] == genre], 150)]
    chance.shuffle(films)
    return labelled_titles("film genres", embed, films, genres)


def package_sections(embed):
    """Debian's one-line descriptions, with the sections that their maintainers gave them."""
    sections = ["database", "education", "electronics", "fonts", "math", "shells"]
    listing = subprocess.check_output(["apt-cache", "dumpavail"], text=True)
    found = {section: set() for section in sections}
    for package in listing.split("\n\n"):
        fields = dict(re.findall(r"^(Section|Description): (.*)", package, re.MULTILINE))
        found.get(fields.get("Section"), set()).add(fields.get("Description"))
    chance = random.Random(0)
    lines = [
        (line, name)
        for name, all in found.items()
        for line in chance.sample(sorted(all), min(len(all), 30))
    ]
    chance.shuffle(lines)
    return labelled_titles("package sections", embed, lines, sections) if lines else []


def labelled_titles(name, embed, pairs, topics):
    examples, rest = pairs[: len(pairs) // 3], pairs[len(pairs) // 3 :]
    titles, truths = map(list, zip(*rest, strict=True))
    return [
        scored(
            f"{name}: topic", topic_model(embed).best_of(topics, list(map(Card, titles))), truths
        ),
        scored(f"{name}: carried label", estimates.carried(embed, titles, examples), truths),
    ]


def like_subjects(embed, pages):
    """Each saved page's first related title as the seed, against its shelf and all others'."""
    shelves = [
        titles
        for kind in ("news", "generic", "stackexchange")
        for page in json.loads((pages / kind / "index.json").read_text())
        if len(titles := page.get("related_titles") or []) > 1
    ]
    rows = []
    for name, model in {"words": None, **({"words and model": embed} if embed else {})}.items():
        own, others = [], []
        for seed, *shelf in shelves:
            strangers = [title for each in shelves if each[0] != seed for title in each]
            near = nearness(seed, [*shelf, *strangers], model)
            own += map(bool, near[: len(shelf)])
            others += map(bool, near[len(shelf) :])
        rows.append([name, f"{sum(own)} of {len(own)}", f"{sum(others)} of {len(others)}"])
    table(["also_from by", "same shelf, found near", "other shelves, found near"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="holds ml-latest-small")
    parser.add_argument("--pages", type=Path, help="the saved pages")
    parser.add_argument("--quality-only", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if not options.quality_only:
            imports(Path(folder))
            reads(Path(folder))
            rates(Path(folder))
    embed = embedder.installed(Home().models)
    if embed and options.data:
        names = ["estimate", "titles", "estimated", "right, of those", "always the commonest"]
        packages = package_sections(embed) if shutil.which("apt-cache") else []
        table(names, [*packages, *film_genres(embed, options.data)])
    elif options.data:
        print(f"Estimates were not measured: {embedder.no_model()}\n")
    if options.pages:
        like_subjects(embed, options.pages)


if __name__ == "__main__":
    main()

"""Import speed and memory, and reads on a large history."""

import csv
import io
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import orjson

from benchmarks.report import table, verdict
from benchmarks.running import COMMAND, environment
from reshelf.app import history, labels
from reshelf.app.service import Service
from reshelf.history.harvest import Choices
from reshelf.home import Home
from reshelf.store import Store
from reshelf.store.entry import RECENT
from reshelf.tabular import Table
from reshelf.tabular.bulk import paused_collector
from reshelf_scrapers import Item
from tests.history import samples

SMALL, LARGE = 20_000, 200_000
SITE = "www.youtube.com"
WORDS = "how we built река live 2024 café review 音楽 🎸 the best".split()  # noqa: SIM905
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


def import_seconds(home, name, data):
    """Processor time, from a file's bytes to a committed store, without starting Python."""
    with Service.open(home) as service:
        service.scrapers.all()
        start = time.process_time()
        if name.startswith("labels"):
            labels.import_table(service, Table(data, name), "")
        else:
            history.import_file(service, io.BytesIO(data), name, Choices())
        return time.process_time() - start


@paused_collector()
def floor_seconds(home, name, data):
    """Only to split the file, and to insert into an empty store the rows that `home` ended with."""
    kind = name.partition(":")[0]
    with Store(Home(home).database).db.read() as db:
        rows = db.execute(f"SELECT * FROM {kind}").fetchall()
    empty, start = Store(home / "floor.db"), time.process_time()
    if "JSON" in name:
        orjson.loads(data)
    else:
        list(csv.reader(io.StringIO(data.decode())))
    with empty.db.bulk_write() as db:
        db.executemany(f"INSERT INTO {kind} VALUES ({', '.join('?' * len(rows[0]))})", rows)
    return time.process_time() - start


def rates(folder, size=100_000, rounds=3):
    rows = []
    for number, (name, text) in enumerate(large_files(size).items()):
        homes = [folder / f"rate-{number}-{each}" for each in range(rounds)]
        rate, floor = (
            size / statistics.median(seconds(home, name, text.encode()) for home in homes)
            for seconds in (import_seconds, floor_seconds)
        )
        rows.append([name, f"{rate:,.0f}", f"{floor:,.0f}", verdict(rate >= 100_000)])
    table(["import", "rows a second (100,000 at least)", "parsing and SQLite alone", ""], rows)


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


def main():
    with tempfile.TemporaryDirectory() as folder:
        rates(Path(folder))
        imports(Path(folder))
        reads(Path(folder))


if __name__ == "__main__":
    main()

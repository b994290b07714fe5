"""The films catalogue at its real size: `python -m benchmarks.catalogue_size --pages DIR`.

The files are generated, with as many rows as the real ones, and are deleted afterwards. They take
1 GB of disk. `--pages` is a folder of saved pages, with `imdb` and `letterboxd` in it.
"""

import argparse
import gzip
import json
import resource
import sys
import tempfile
import time
import zipfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.report import header, row, verdict
from benchmarks.running import medians, milliseconds, run, served
from reshelf.catalogues.films.imdb import COLUMNS

RATINGS, USERS, FILMS, TAGS = 32_000_000, 200_948, 87_585, 2_000_000
TITLES, RATED_TITLES, PEOPLE = 12_000_000, 1_600_000, 14_800_000
BLOCK = 500_000
GENRES = [
    "Drama",
    "Comedy",
    "Documentary",
    "Action",
    "Romance",
    "Thriller",
    "Crime",
    "Horror",
    "Adventure",
    "Family",
    "Animation",
    "Mystery",
    "Fantasy",
    "Sci-Fi",
    "Biography",
    "History",
    "Music",
    "War",
    "Sport",
    "Western",
    "Musical",
    "Film-Noir",
]
# Three quarters of IMDb's titles are episodes.
TYPES = ["movie", "movie", "short", "tvSeries", *["tvEpisode"] * 12]
OLD = {"attribute": "year", "max": 1989, "at_least": "50%"}
RULES = {
    "half older": {"quotas": [OLD]},
    "and no horror": {"quotas": [OLD, {"attribute": "genres", "is": "Horror", "at_most": 0}]},
    "calibrated": {"calibrate": {"attribute": "genres", "to": {"Comedy": 0.5, "Drama": 0.5}}},
}

chance = np.random.default_rng(0)
WORDS = ["".join(chance.choice(list("etaoinshrdlucm"), 6)).title() for _ in range(5003)]
MIXES = [
    list(dict.fromkeys(GENRES[int(len(GENRES) * x * x)] for x in chance.random(3)))
    for _ in range(3001)
]


def skewed(limit, count, power):
    """Numbers from 1 to `limit`, of which the low ones are far commoner."""
    return (1 + limit * chance.random(count) ** power).astype(int).tolist()


def name(n):
    return f"{WORDS[n % 5003]} {WORDS[n % 4999]} {WORDS[n % 997]}"


def year(n):
    return 2026 - (n * 7919 % 1009) ** 2 // 9500


def write(file, head, count, lines):
    with file:
        file.write(f"{head}\n".encode())
        for start in range(1, count + 1, BLOCK):
            numbers = range(start, min(start + BLOCK, count + 1))
            file.write("".join(lines(numbers)).encode())


def generate(folder):
    """Film n of MovieLens is title 16n of IMDb."""
    with zipfile.ZipFile(folder / "ml-32m.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as ml:

        def table(title, *rest):
            write(ml.open(f"ml-32m/{title}.csv", "w"), *rest)

        def events(numbers, values):
            films = skewed(FILMS, len(numbers), 8)
            return zip(skewed(USERS, len(numbers), 2), films, values, strict=True)

        def movies(numbers):
            for n in numbers:
                yield f"{n},{name(16 * n)} ({year(16 * n)}),{'|'.join(MIXES[16 * n % 3001])}\n"

        def ratings(numbers):
            for user, film, stars in sorted(events(numbers, skewed(5, len(numbers), 0.5))):
                yield f"{user},{film},{stars}.0,{1_000_000_000 + user * film % 700_000_000}\n"

        def tags(numbers):
            for user, film, tag in events(numbers, skewed(140_000, len(numbers), 6)):
                yield f"{user},{film},{name(tag)},1500000000\n"

        table("movies", "movieId,title,genres", FILMS, movies)
        table(
            "links",
            "movieId,imdbId,tmdbId",
            FILMS,
            lambda ns: (f"{n},{16 * n:07},{n}\n" for n in ns),
        )
        table("ratings", "userId,movieId,rating,timestamp", RATINGS, ratings)
        table("tags", "userId,movieId,tag,timestamp", TAGS, tags)

    def basics(n):
        genres = ",".join(MIXES[n % 3001])
        titles = f"{name(n)}\t{name(n)}"
        return f"tt{n:07}\t{TYPES[n % 16]}\t{titles}\t0\t{year(n)}\t\\N\t{n % 180}\t{genres}\n"

    lines = {
        "title.basics": (TITLES, basics),
        "title.ratings": (
            RATED_TITLES,
            lambda n: f"tt{n:07}\t{3 + n % 61 / 10:.1f}\t{5 + 50_000_000 // (n + 16)}\n",
        ),
        "title.crew": (
            TITLES,
            lambda n: f"tt{n:07}\tnm{1 + n % 90_001:07}\tnm{1 + n % 150_001:07},nm{n:07}\n",
        ),
        "name.basics": (
            PEOPLE,
            lambda n: f"nm{n:07}\t{name(n)}\t\\N\t\\N\tactor,writer\ttt{n:07},tt{n + 9:07}\n",
        ),
    }
    for title, (count, line) in lines.items():
        file = gzip.open(folder / f"{title}.tsv.gz", "wb", compresslevel=1)  # noqa: SIM115
        write(file, COLUMNS[title].replace(" ", "\t"), count, partial(map, line))


def build(home, folder):
    start = time.perf_counter()
    print(run(home, "catalogue", "add", "films", "--from", folder).decode())
    seconds, used = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    peak = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    size = (home / "catalogues" / "films" / "catalogue.db").stat().st_size / 1e6
    header("build, s", "CPU, s", "peak, MB", "on disk, MB", "under 5 minutes and 2 GB")
    cells = seconds, used.ru_utime + used.ru_stime, peak, size
    row(*(f"{cell:,.0f}" for cell in cells), verdict(seconds < 300 and peak < 2000))


def shelves(home, bare_home, pages):
    header("page", "rules", "first, ms", "with, ms", "without, ms", "ratio", "at most 2")
    with served(home) as stocked, served(bare_home) as bare:
        for site in ("imdb", "letterboxd"):
            entry = json.loads((pages / site / "index.json").read_text())[0]
            html = gzip.decompress((pages / site / entry["file"]).read_bytes()).decode()
            for title, rules in RULES.items():
                body = json.dumps(
                    {"url": entry["url"], "html": html, "rules": rules | {"budget": 0}}
                )
                calls = [
                    partial(service.call, "POST", "/v1/recommend", content=body)
                    for service in (stocked, bare)
                ]
                first = milliseconds(calls[0])
                ours, plain = medians(*calls, rounds=21)
                times = (f"{each:.0f}" for each in (first, ours, plain))
                row(site, title, *times, f"{ours / plain:.1f}", verdict(ours <= 2 * plain))
        used = stocked.process.memory_info().rss / 1e6
        print(f"\nThe service holds {used:.0f} MB, target under 400: {verdict(used < 400)}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=Path, required=True, help="the saved pages' folder")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        generate(folder)
        build(folder / "home", folder)
        shelves(folder / "home", folder / "bare", given.pages)


if __name__ == "__main__":
    main()

"""How often carried labels, `topics` and `also_from` are right, on titles with known answers."""

import argparse
import csv
import json
import random
import re
import shutil
import subprocess
from pathlib import Path

from benchmarks.report import table
from reshelf.home import Home
from reshelf.labels import embedder, estimates
from reshelf.labels.nearness import nearness
from reshelf.labels.topics import Card, topic_model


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
    cards, truths = [Card(title) for title, _ in rest], [truth for _, truth in rest]
    return [
        scored(f"{name}: topic", topic_model(embed).best_of(topics, cards), truths),
        scored(f"{name}: carried label", estimates.carried(embed, cards, examples), truths),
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
    parser.add_argument("--data", type=Path, required=True, help="holds ml-latest-small")
    parser.add_argument("--pages", type=Path, required=True, help="the saved pages")
    options = parser.parse_args()
    if embed := embedder.installed(Home().models):
        names = ["estimate", "titles", "estimated", "right, of those", "always the commonest"]
        packages = package_sections(embed) if shutil.which("apt-cache") else []
        table(names, [*packages, *film_genres(embed, options.data)])
    else:
        print(f"Estimates were not measured: {embedder.no_model()}\n")
    like_subjects(embed, options.pages)


if __name__ == "__main__":
    main()

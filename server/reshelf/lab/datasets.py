"""The public data sets of the experiments, read from the files that their makers publish."""

import csv
import gzip
import json
import random
from codecs import BOM_UTF8
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from reshelf.errors import BadInput, NotFound
from reshelf_scrapers import Item
from reshelf_scrapers.model import Value

CORE = 10
TAGS = 20
_Card = tuple[str | None, dict[str, Value]]


@dataclass(frozen=True)
class Dataset:
    """An item's id is its index in `items`. A data set has users, features or real lists."""

    name: str
    items: list[Item]
    histories: list[list[int]] = field(default_factory=list)  # each user's items, oldest first
    features: NDArray[np.float64] | None = None
    lists: list[list[int]] | None = None


def movielens(folder: Path, min_rating: int = 1) -> Dataset:
    """MovieLens 100k, with `year`, `genres` and `popularity`."""
    genres = [row[0] for row in _rows(folder, "u.genre", 2, "|")]
    cards: dict[str, _Card] = {}
    for key, title, released, _, _, *flags in _rows(folder, "u.item", 6, "|", "latin-1"):
        attributes: dict[str, Value] = {
            "genres": [genre for genre, flag in zip(genres, flags, strict=True) if flag == "1"]
        }
        if released:
            attributes["year"] = int(released[-4:])
        cards[key] = title, attributes
    events = sorted(_rows(folder, "u.data", 4), key=lambda row: (int(row[3]), int(row[1])))
    histories = defaultdict(list)
    for user, key, rating, _ in events:
        if int(rating) >= min_rating:
            histories[int(user)].append(key)
    return _with_users("MovieLens 100k", cards, [histories[user] for user in sorted(histories)])


def lastfm(folder: Path) -> Dataset:
    """The 10-core of HetRec's Last.fm, with `popularity` and the commonest tags as `genres`.

    It has no dates, so each user's artists come in a seeded random order.
    """
    listened = defaultdict(list)
    for user, key, _ in list(_rows(folder, "user_artists.dat", 3))[1:]:
        listened[user].append(key)
    histories = _core(list(listened.values()))
    shuffler = random.Random(0)
    for history in histories:
        shuffler.shuffle(history)
    titles = {row[0]: row[1] for row in _rows(folder, "artists.dat", 2)}
    tags = _artist_tags(folder)
    cards: dict[str, _Card] = {
        key: (titles.get(key), {"genres": tags[key]} if key in tags else {})
        for key in sorted(set(chain(*histories)), key=int)
    }
    return _with_users("Last.fm", cards, histories)


def beauty(folder: Path) -> Dataset:
    """The 10-core of Amazon Beauty, with `popularity`, and brand and category codes as `genres`."""
    histories = _core([row[1:] for row in _rows(folder, "Beauty.txt", 2, " ")])
    codes = json.loads(_find(folder, "Beauty_item2attributes.json").read_bytes())
    cards: dict[str, _Card] = {
        key: (None, {"genres": [str(code) for code in codes[key]]})
        for key in sorted(set(chain(*histories)), key=int)
    }
    return _with_users("Amazon Beauty", cards, histories)


def adult(folder: Path) -> Dataset:
    """UCI Adult, with its recorded `sex`. Distance is by age, education and capital gain."""
    rows = [[cell.strip() for cell in row] for row in _rows(folder, "adult.data", 15, ",")]
    features = np.array([[row[0], row[4], row[10]] for row in rows], dtype=float)
    features[:, 2] = np.log10(1 + features[:, 2])
    cards: list[_Card] = [
        (None, {"age": int(row[0]), "sex": row[9], "income": row[14]}) for row in rows
    ]
    return Dataset("Adult", _items(cards), features=(features - features.mean(0)) / features.std(0))


def netflix(folder: Path) -> Dataset:
    """A crawl of Netflix's own lists, with `year`, `genre`, `genres`, `maturity` and `audio`."""
    with _find(folder, "titles.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    cards: list[_Card] = []
    for row in rows:
        audio = {name.split(" [")[0].split(" - ")[0] for name in _split(row["Original Audio"])}
        attributes: dict[str, Value] = {
            "genre": row["Main Genre"],
            "genres": _split(row["Sub Genres"]),
            "maturity": row["Maturity Rating"],
            "audio": sorted(audio) or ["not given"],
            "year": int(row["Release Year"]) if row["Release Year"].isdigit() else "",
        }
        cards.append((row["Title"], {name: value for name, value in attributes.items() if value}))
    index = {row["N_id"]: number for number, row in enumerate(rows)}
    lists = [[index[key] for key in _split(row["Recommendations"]) if key in index] for row in rows]
    return Dataset("Netflix", _items(cards), lists=lists)


LOADERS: Mapping[str, Callable[[Path], Dataset]] = {
    "movielens": movielens,
    "lastfm": lastfm,
    "beauty": beauty,
    "adult": adult,
    "netflix": netflix,
}


def load(name: str, folder: Path) -> Dataset:
    """A data set by name, from files anywhere under the folder."""
    if name not in LOADERS:
        raise BadInput(f"There is no data set {name!r}. Choose from {', '.join(LOADERS)}.")
    try:
        data = LOADERS[name](folder)
    except (ValueError, LookupError, EOFError, csv.Error) as error:
        raise BadInput(
            f"The {name} files under {folder} are not in their published format: {error}"
        ) from error
    has_users = any(len(history) > 2 for history in data.histories)
    if len(data.items) <= CORE or not (has_users or data.lists or data.features is not None):
        raise BadInput(f"The {name} files under {folder} hold too little for an experiment.")
    return data


def _find(folder: Path, name: str) -> Path:
    found = sorted([*folder.rglob(name), *folder.rglob(f"{name}.gz")])
    if not found:
        raise NotFound(f"There is no {name} under {folder}.")
    return found[0]


def _rows(
    folder: Path, name: str, width: int, separator: str = "\t", encoding: str = "utf-8"
) -> Iterator[list[str]]:
    path = _find(folder, name)
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    lines = (line.decode(encoding).strip() for line in content.removeprefix(BOM_UTF8).splitlines())
    for number, line in enumerate(lines, 1):
        if line.strip(separator):
            if len(row := line.split(separator)) < width:
                raise ValueError(
                    f"{name}, line {number}: needs {width} fields split by {separator!r}"
                )
            yield row


def _split(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip() not in ("", "N/A")]


def _core(histories: list[list[str]]) -> list[list[str]]:
    """Drop users and items until every user has CORE items and every item has CORE users."""
    while True:
        counts = Counter(chain(*histories))
        kept = [[key for key in history if counts[key] >= CORE] for history in histories]
        kept = [history for history in kept if len(history) >= CORE]
        if kept == histories:
            return kept
        histories = kept


def _artist_tags(folder: Path) -> dict[str, list[str]]:
    """Up to three of the commonest tags for each artist, most given first."""
    names = {row[0]: row[1] for row in _rows(folder, "tags.dat", 2, encoding="latin-1")}
    given = [(row[1], names[row[2]]) for row in _rows(folder, "user_taggedartists.dat", 3)]
    common = dict(Counter(tag for _, tag in given).most_common(TAGS))
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for key, tag in given:
        if tag in common:
            counts[key][tag] += 1
    return {key: [tag for tag, _ in tags.most_common(3)] for key, tags in counts.items()}


def _with_users(name: str, cards: Mapping[str, _Card], histories: list[list[str]]) -> Dataset:
    counts = Counter(chain(*histories))
    for key, (_, attributes) in cards.items():
        attributes["popularity"] = counts[key]
    index = {key: number for number, key in enumerate(cards)}
    numbered = [[index[key] for key in history] for history in histories]
    return Dataset(name, _items(list(cards.values())), numbered)


def _items(cards: Sequence[_Card]) -> list[Item]:
    return [
        Item("lab", str(number), f"lab:{number}", title or f"Item {number}", None, attributes)
        for number, (title, attributes) in enumerate(cards)
    ]

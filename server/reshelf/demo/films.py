"""The demo site's catalogue. `films.LICENSE.md` gives its source and terms."""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Film:
    id: str
    title: str
    year: int
    genres: list[str]
    votes: int
    rating: float
    related: list[str]


@cache
def catalogue() -> dict[str, Film]:
    """Every film by its id, the most voted first."""
    with Path(__file__).with_name("films.csv").open(encoding="utf-8", newline="") as table:
        films = [
            Film(
                id=row["id"],
                title=row["title"],
                year=int(row["year"]),
                genres=row["genres"].split("|"),
                votes=int(row["votes"]),
                rating=float(row["rating"]),
                related=row["related"].split(),
            )
            for row in csv.DictReader(table)
        ]
    return {film.id: film for film in sorted(films, key=lambda film: -film.votes)}


def search(words: str) -> list[Film]:
    """The films with every word in their title, year or genres."""
    wanted = words.casefold().split()
    return [
        film
        for film in catalogue().values()
        if all(w in f"{film.title} {film.year} {' '.join(film.genres)}".casefold() for w in wanted)
    ]

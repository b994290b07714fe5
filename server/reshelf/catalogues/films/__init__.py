"""The `films` catalogue: MovieLens's ratings joined with IMDb's data sets."""

from collections.abc import Callable
from typing import TypeAlias

NAME = "films"
SUMMARY = "Films and series, with their year, genres and makers, and which are alike."
SIZE = "It works within seconds from 1 MB, then grows as about 850 MB more is downloaded."
TERMS = (
    "MovieLens, by GroupLens Research at the University of Minnesota: for research and "
    "non-commercial use, with credit. https://grouplens.org/datasets/movielens/",
    "Information courtesy of IMDb: for personal and non-commercial use only, and not to be "
    "passed on. https://developer.imdb.com/non-commercial-datasets/",
    "The files come from files.grouplens.org and datasets.imdbws.com, which see your address but "
    "nothing of what you read.",
)

# Told the step in words, and its bytes done and in all (0 if unknown). It may raise to stop.
Report: TypeAlias = Callable[[str, int, int], None]

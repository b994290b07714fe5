"""The demo site's HTML."""

import random
from collections.abc import Iterable
from html import escape
from urllib.parse import quote

from reshelf.demo.films import Film, catalogue, search

ROW_LENGTH = 10
MOST_RESULTS = 60
FEED_BATCH = 30


def _layout(title: str, main: str, query: str = "") -> str:
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)} · Matinee</title>
<link rel="icon" href="/poster/1.svg">
<link rel="stylesheet" href="/site.css">
</head>
<body>
<header>
<a class="brand" href="/">Matinee</a>
<form action="/search" role="search">
<input type="search" name="q" value="{escape(query)}" aria-label="Search films"
 placeholder="Title, year or genre">
<button>Search</button>
</form>
</header>
<main>{main}</main>
<footer>Matinee is Reshelf's demo site and runs on your own machine. Its films and lists are derived
from the MovieLens ratings of GroupLens, University of Minnesota.</footer>
</body>
</html>"""


def _card(film: Film) -> str:
    genres = ", ".join(f'<span class="genre">{genre}</span>' for genre in film.genres)
    return f"""<li><a href="/film/{film.id}">
<img src="/poster/{film.id}.svg" alt="" width="200" height="300">
<span class="title">{escape(film.title)}</span></a>
<p><span class="year">{film.year}</span> · ★ <span class="rating">{film.rating}</span><br>
<span class="votes">{film.votes} votes</span></p>
<p>{genres}</p></li>"""


def _cards(films: Iterable[Film]) -> str:
    return f'<ul class="cards">{"".join(map(_card, films))}</ul>'


def _genre_links(genres: Iterable[str]) -> str:
    links = "".join(f'<a class="genre" href="/search?q={quote(g)}">{g}</a> ' for g in genres)
    return f'<p class="chips">{links}</p>'


def home() -> str:
    films = list(catalogue().values())
    best = sorted((film for film in films if film.votes >= 50), key=lambda film: -film.rating)
    return _layout(
        "Films",
        f"""<h1>What shall we watch?</h1>
<p class="lead">{len(films):,} films, each with ten more that the same people watched.</p>
{_genre_links(sorted({genre for film in films for genre in film.genres}))}
<section class="chart"><h2>Most watched</h2>{_cards(films[:ROW_LENGTH])}</section>
<section class="chart"><h2>Best rated</h2>{_cards(best[:ROW_LENGTH])}</section>
<section id="feed"><h2>For you</h2><ul class="cards">{feed_batch(0)}</ul>
<p id="more" class="lead">Loading more films…</p></section>
<script type="module" src="/feed.js"></script>""",
    )


def feed_batch(number: int) -> str:
    """Cards for the home page's feed, which favours the films that many have watched."""
    chance = random.Random(0)
    films = sorted(catalogue().values(), key=lambda film: -film.votes * chance.random())
    return "".join(map(_card, films[number * FEED_BATCH : (number + 1) * FEED_BATCH]))


def results(query: str) -> str:
    found = search(query)
    count = f"{len(found):,} found" + (f", {MOST_RESULTS} shown" * (len(found) > MOST_RESULTS))
    return _layout(
        f"Search for {query}",
        f"""<h1>Search for “{escape(query)}”</h1>
<p class="lead">{count}.</p>{_cards(found[:MOST_RESULTS])}""",
        query,
    )


def film_page(film: Film) -> str:
    return _layout(
        f"{film.title} ({film.year})",
        f"""<article id="film">
<img src="/poster/{film.id}.svg" alt="" width="200" height="300">
<div>
<h1>{escape(film.title)}</h1>
<p class="lead"><span class="year">{film.year}</span> ·
★ <span class="rating">{film.rating}</span> out of 5 ·
<span class="votes">{film.votes} votes</span></p>
{_genre_links(film.genres)}
</div>
</article>
<section id="related">
<h2>More like this</h2>
{_cards(catalogue()[related] for related in film.related)}
</section>""",
    )


def not_found() -> str:
    return _layout("Not found", '<h1>No such page</h1><p><a href="/">See all films</a></p>')

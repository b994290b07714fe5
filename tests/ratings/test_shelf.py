"""The rule [model], from installing a model to the shelf that REST gives."""

from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

from reshelf import ratings
from reshelf.candidates.rating_model import RatingModel
from reshelf.engine.inputs import Reader, Site
from reshelf.engine.memory_cache import MemoryCache
from reshelf.engine.search.graph import Graph
from reshelf.engine.search.query import Query
from reshelf.engine.search.shortlist import shortlist
from reshelf.errors import BadInput, NotFound
from reshelf.ratings import installed
from reshelf.ratings.settings import MODELS
from reshelf.rules import parse_rules
from reshelf_scrapers import Item, Page
from tests.shared import SHARED, needs_shared, saved_index, saved_page

OLD = {"attribute": "year", "max": 1989, "at_least": 5}
FILMS = range(1, 201)  # even ones are westerns, odd ones musicals; every fifth is old


def imdb(film):
    return f"tt{film:07d}"


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    """Each viewer mostly watches one genre, and likes that one more."""
    folder, random = tmp_path_factory.mktemp("tables"), np.random.default_rng(0)
    rows = [
        f"{user},{film},{(4 if own else 1) + random.integers(2)}"
        for user in range(120)
        for film in FILMS
        if random.random() < (0.5 if (own := user % 2 == film % 2) else 0.1)
    ]
    (folder / "ratings.csv").write_text("\n".join(["userId,movieId,rating", *rows]))
    movies = [
        f'{n},"Film {n}, The ({2005 if n % 5 else 1975})",{"Musical" if n % 2 else "Western"}|IMAX'
        for n in FILMS
    ]
    (folder / "movies.csv").write_text("\n".join(["movieId,title,genres", *movies]))
    links = [f"{film},{film},{film + 900}" for film in FILMS]
    (folder / "links.csv").write_text("\n".join(["movieId,imdbId,tmdbId", *links]))
    return folder


def install(tables, folder, model="pmf-r", **options):
    movies = tables / "movies.csv"
    fitted = ratings.fit(
        ratings.read(tables / "ratings.csv", "year", items=movies, cuts=[1990]), model
    )
    options = {"links": tables / "links.csv", "items": movies, **options}
    return installed.install(fitted, folder, "films", **options)


def film(number, **attributes):
    return Item("films.example", imdb(number), "", attributes=attributes)


def advice(folder, seed, rated=None, related=(), **rules):
    rules = parse_rules({"model": {"name": "films"}, "k": 8, **rules})
    page = Page(seed, list(related))
    model = RatingModel(folder, rules.model, page, rated or {}, lambda id: f"/title/{id}")
    query = Query(rules, Reader(), Site(), Graph(page, MemoryCache(), Reader(), Site()))
    return SimpleNamespace(offers=model.candidates(partial(shortlist, query)), liking=model.liking)


@pytest.mark.parametrize("model", MODELS)
def test_liking_follows_the_readers_ratings_and_not_the_year(tables, tmp_path, model):
    install(tables, tmp_path, model)
    for liked in (0, 1):
        rated = {imdb(n): 10 if n % 2 == liked else 2 for n in range(1, 31)}
        rest = np.arange(31, 201)
        shelf = [film(n) for n in rest]
        liking = np.array(advice(tmp_path, film(1), rated, shelf).liking(shelf))
        assert liking[rest % 2 == liked].mean() > liking[rest % 2 != liked].mean() + 0.3
        assert liking[rest % 5 == 0].mean() == pytest.approx(liking[rest % 5 > 0].mean(), abs=0.05)


def test_a_liked_but_distant_offer_does_not_outrank_a_near_one(tables, tmp_path):
    install(tables, tmp_path)
    musical_lover = {imdb(n): 10 if n % 2 else 6 for n in range(1, 31)}
    given = advice(tmp_path, film(2), musical_lover, calibrate={"attribute": "genres"})
    scores = {"Musical": [], "Western": []}
    for offer in given.offers:
        [liking] = given.liking([offer.item])
        scores[offer.item.attributes["genres"][0]].append(offer.nearness + liking)
    assert max(scores["Musical"]) < np.median(scores["Western"])


def test_unmatched_items_have_no_liking(tables, tmp_path):
    install(tables, tmp_path)
    elsewhere = Item("other.example", imdb(4), "")
    assert advice(tmp_path, film(1)).liking([film(999), elsewhere]) == [None, None]


def test_offers_are_near_described_and_unseen(tables, tmp_path):
    assert install(tables, tmp_path) == 200
    offers = advice(tmp_path, film(2), {imdb(n): 8 for n in range(1, 21)}).offers
    numbers = [int(offer.item.id[2:]) for offer in offers]
    assert all(number % 2 == 0 and number > 20 for number in numbers)
    item = offers[0].item
    assert (item.title, item.url) == (f"The Film {numbers[0]}", f"/title/{item.id}")
    assert item.attributes == {"year": 2005 if numbers[0] % 5 else 1975, "genres": ["Western"]}


@pytest.mark.parametrize(
    "clue",
    [
        {"seed": film(999, genres=["musical"])},
        {"seed": film(999), "related": [film(998), film(3)]},
        {"seed": film(999), "rated": {imdb(3): 9, imdb(4): 2}},
    ],
)
def test_a_seed_that_the_model_lacks_is_placed_by_what_is_known(tables, tmp_path, clue):
    install(tables, tmp_path)
    assert all(int(offer.item.id[2:]) % 2 for offer in advice(tmp_path, **clue).offers[:8])


@pytest.mark.parametrize(
    "rules",
    [
        {"quotas": [{"attribute": "genres", "is": "Musical", "at_least": 4}]},
        {"quotas": [{"attribute": "genres", "is": "Western", "at_most": 0}]},
        {"quotas": [{"attribute": "genres", "is": "Western", "at_most": 2}]},
        {"quotas": [{"attribute": "genres", "each": True, "at_most": 4}]},
        {"quotas": [{"attribute": "genres", "same": False, "at_least": 4}]},
        {"calibrate": {"attribute": "genres"}},
        {"independent_of": {"attribute": "genres"}},
    ],
)
def test_far_items_are_offered_when_the_rules_need_them(tables, tmp_path, rules):
    install(tables, tmp_path)
    offers = advice(tmp_path, film(2, genres=["Western"]), **rules).offers
    assert sum(offer.item.attributes["genres"] == ["Musical"] for offer in offers) >= 4


def test_a_model_installed_again_is_read_again(tables, tmp_path):
    install(tables, tmp_path)
    assert advice(tmp_path, film(2)).offers[0].item.id.startswith("tt")
    install(tables, tmp_path, link_column="TMDB id")
    assert int(advice(tmp_path, film(2)).offers[0].item.id) > 900


def test_a_name_is_never_a_path(tables, tmp_path):
    install(tables, tmp_path)
    (tmp_path / "models").mkdir()
    for name in ("../films", str(tmp_path / "films"), "a\0b"):
        with pytest.raises(NotFound, match="No rating model is called"):
            installed.path_of(tmp_path / "models", name)
        with pytest.raises(BadInput, match="cannot name a model"):
            installed.install(ratings.load(tmp_path / "films.npz"), tmp_path / "models", name)


def test_the_model_meets_a_quota_with_no_fetch(tables, live, site):
    install(tables, live.service.home.models, links=None)
    site.lists[2] = [901, 902, 903, 904, 906, 907, 908, 909]
    site.years |= dict.fromkeys(site.lists[2], 2020)
    rules = {"budget": 0, "quotas": [OLD]}
    assert live.recommend(site.url(2), rules, html=site.html(2))["unmet"]

    shelf = live.recommend(site.url(2), {**rules, "model": {"name": "films"}}, html=site.html(2))
    old = [item for item in shelf["items"] if item["attributes"]["year"] < 1990]
    assert (len(shelf["items"]), shelf["unmet"], site.requests) == (8, [], [])
    assert len(old) >= 5
    assert all(item["url"] == site.url(item["id"]) for item in old)
    assert all(item["attributes"]["genres"] == ["Western"] for item in old)


def test_a_missing_model_leaves_the_sites_list_and_says_so(live, site):
    shelf = live.recommend(site.url(2), {"model": {"name": "films"}}, html=site.html(2))
    assert [item["id"] for item in shelf["items"]] == [str(n) for n in site.lists[2]]
    assert "No rating model is called 'films'" in shelf["notices"][0]["text"]


@needs_shared
def test_saved_imdb_pages_get_five_old_films_on_the_first_day(live):
    install(SHARED / "data/ml-latest-small", live.service.home.models)
    export = (SHARED / "exports/imdb/ratings-2024.csv").read_bytes()
    live.client.post("/v1/history/import?filename=ratings.csv", content=export).raise_for_status()
    rated = {entry["id"] for entry in live.client.get("/v1/history").json()}
    assert rated
    rules = {"budget": 0, "quotas": [OLD], "model": {"name": "films"}}
    for page in (page for page in saved_index("imdb") if page["related"]):
        html = saved_page(f"imdb/{page['file']}")
        shelf = live.recommend(page["url"], rules, html=html, remember=False)
        years = [item["attributes"].get("year", 2000) for item in shelf["items"]]
        assert sum(year < 1990 for year in years) >= 5
        assert (len(years), shelf["unmet"], shelf["fetches"]) == (len(page["related"]), [], 0)
        assert rated.isdisjoint(item["id"] for item in shelf["items"])
    assert live.network.asked == []

"""The registry, and what it makes of other people's code."""

import pytest

from reshelf_scrapers import Document, Item, Page, Registry, Scraper, ScraperFault, WrongItem
from reshelf_scrapers.fixtures import cases_in, fixtures_of
from tests.manual import examples
from tests.scrapers.films import FILMS, URL, films, ids, page_of, read

[PLUGIN] = examples("scraper-files.md", "python")


def returning(result):
    class Fixed(Scraper):
        name, hosts, item, url = "fixed", ("films.example",), r"^/film/(?P<id>\d+)", "/film/{id}"

        def extract(self, document):
            return result()

    return Fixed()


def film(id, **fields):
    return Item("films.example", id, f"https://films.example/film/{id}", **fields)


def test_the_manuals_plugin_works_from_the_readers_folder(tmp_path):
    (tmp_path / "films.py").write_text(PLUGIN)
    scraper, _ = Registry(tmp_path).find(URL)
    card = '<a href="/film/2">Two</a><span class="votes">1.204</span>'
    page = read(page_of(card, "<a>None</a>", lang="de"), scraper=scraper)
    assert page == Page(
        film("1", title="One"), [film("2", title="Two", attributes={"votes": 1204})]
    )


def test_a_plugin_is_found_by_its_entry_point(tmp_path, monkeypatch):
    (tmp_path / "films_plugin.py").write_text(PLUGIN)
    info = tmp_path / "films_plugin-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: films-plugin\nVersion: 1\n")
    entries = "[reshelf.scrapers]\nfilms = films_plugin:Films\nlost = no_such_module:Lost\n"
    (info / "entry_points.txt").write_text(entries)
    monkeypatch.syspath_prepend(tmp_path)
    registry = Registry()
    assert registry.find(URL)[0].source == "films-plugin"
    assert ["no_such_module" in problem.message for problem in registry.problems] == [True]


@pytest.mark.parametrize(("name", "text"), [("films.toml", FILMS), ("films.py", PLUGIN)])
def test_edits_take_effect_at_once(tmp_path, name, text):
    registry, path = Registry(tmp_path), tmp_path / name
    assert registry.find(URL) is None
    path.write_text(text)
    revision = registry.find(URL)[0].revision
    path.write_text(text.replace("films.example", "movies.example"))
    assert registry.find(URL) is None
    assert registry.for_site("movies.example").revision != revision
    path.unlink()
    assert registry.for_site("movies.example") is None


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.toml", "name = "),
        ("a.py", "def ("),
        ("a.py", "raise SystemExit(3)"),
        ("a.py", "x = 1"),
        ("a.py", PLUGIN.replace("(?P<id>", "((?P<id>")),
        ("a.py", PLUGIN.replace("url = ", "link = ")),
        (
            "a.py",
            PLUGIN
            + "\n    def locate(self, url):\n        return {}[url] if 'film/' in url else None\n",
        ),
    ],
)
def test_a_broken_plugin_disables_only_itself(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    (tmp_path / "films.toml").write_text(FILMS)
    registry = Registry(tmp_path)
    assert registry.find(URL)[0].source.endswith("films.toml")
    assert [problem.source for problem in registry.problems] == [str(tmp_path / name)]


def test_the_readers_scraper_wins(tmp_path):
    (tmp_path / "mine.toml").write_text('name = "mine"\nextends = "imdb"\n[page]\nplot = ".plot"')
    scraper, _ = Registry(tmp_path).find("https://www.imdb.com/title/tt1/")
    assert scraper.name == "mine"
    assert {"plot", "year"} <= scraper.attributes.keys()


def test_a_shop_is_recognised_but_not_claimed_until_turned_on(tmp_path):
    registry = Registry(tmp_path)
    [bundled] = [scraper for scraper in registry.all() if scraper.name == "woocommerce"]
    document, _, _ = next(cases_in(fixtures_of(bundled)))
    assert registry.recognise(document).hosts == ["shop.example"]
    assert registry.recognise(Document(URL, page_of())) is None
    assert registry.find(document.url) is None
    (tmp_path / "s.toml").write_text(
        'name = "s"\nextends = "woocommerce"\nhosts = ["shop.example"]'
    )
    assert len(read(document.body, document.url, registry.find(document.url)[0]).related) == 2
    assert registry.find("https://shop.example/checkout/") is None


def test_a_plugins_output_is_not_trusted():
    odd = {"a": float("nan"), "b": 10**30, "c": None, "d": {}, "e": ["x", 1], "f": "x" * 9999, 3: 1}
    cards = [
        film("2", title="Two\x1b[2J\ud800", image="javascript:alert(1)", attributes=odd),
        film("2"),
        film("1"),
        Item("films.example", "3", "javascript:alert(1)"),
        Item("films.example", "4", "https://other.example/film/4"),
        *(film(str(id)) for id in range(5, 5000)),
    ]
    page = read("<p>", scraper=returning(lambda: Page(None, cards)))
    assert page.related[0] == film("2", title="Two [2J", attributes={"e": ["x"], "f": "x" * 2000})
    assert ids(page)[:2] == ["2", "5"]
    assert len(page.related) == 1000


def test_a_plugins_failure_is_named():
    for result in (lambda: 1 / 0, lambda: None, lambda: Page(None, ["2"])):
        with pytest.raises(ScraperFault, match="'fixed' failed"):
            read("<p>", scraper=returning(result))
    with pytest.raises(WrongItem):
        read("<p>", scraper=returning(lambda: Page(film("2"), [])))


def test_presets_do_not_change_the_revision():
    preset = {"name": "None", "description": "", "rules": {}}
    assert films(presets=[preset]).revision == films().revision

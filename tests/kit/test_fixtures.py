import json
import tomllib
from pathlib import Path

import pytest

from reshelf_scrapers import Document, Registry, load_file, read_page, scraper_from
from reshelf_scrapers.kit import check, fixture_files
from tests.shared import needs_shared, saved_index, saved_page

URL = "https://films.example/film/1"
SCRAPER = r"""
name = "films"
hosts = ["films.example"]
item = '^/film/(?P<id>\d+)'
url = "/film/{id}"

[page]
title = "h1"
year = { json = "year", as = "year" }
rank = { select = "script", pattern = 'rank = (\d+)', as = "number" }

[shelf]
select = "#related"
card = "li"
link = "a"

[shelf.fields]
title = "span"
votes = { select = ".votes", as = "number" }
"""
CARDS = "".join(
    f"""<li class="card SECRET" data-viewer="SECRET"><!-- SECRET -->
    <a href="/film/{n};jsessionid=SECRET?session=SECRET#SECRET"
    title="SECRET"><span>Film {n}</span></a>
    <span>Ships to SECRET {n}</span><b class="votes">1,20{n}</b><input value="SECRET"></li>"""
    for n in (2, 3)
)
DATA = json.dumps({"year": 1950, "viewer": {"name": "SECRET"}})
PAGE = f"""<html lang="en"><head><title>SECRET</title><meta name="csrf" content="SECRET">
<script>var user = "SECRET"; var rank = 7, token = "SECRET";</script>
<script type="application/ld+json">{DATA}</script>
</head><body id="SECRET"><header>Hello SECRET</header><h1>Film 1</h1>
<ul id="related" style="--user: SECRET">{CARDS}</ul></body></html>"""


def saved(folder, scraper_text=SCRAPER, page=PAGE):
    """A scraper file with one fixture beside it."""
    file = folder / "films.toml"
    file.write_text(scraper_text)
    cases = folder / "fixtures" / "films"
    cases.mkdir(parents=True)
    for name, text in fixture_files(load_file(file)[0], Document(URL, page)).items():
        (cases / name).write_text(text)
    return file


def test_a_fixture_reads_the_same_and_holds_nothing_of_the_visitors():
    scraper = scraper_from(tomllib.loads(SCRAPER))
    files = fixture_files(scraper, Document(URL + "?session=SECRET", PAGE))
    assert list(files) == ["1.html", "1.toml"]
    assert "SECRET" not in "".join(files.values())
    page = read_page(scraper, Document(URL, files["1.html"]))
    assert page == read_page(scraper, Document(URL, PAGE))
    assert page.item.attributes == {"year": 1950, "rank": 7}
    assert [item.attributes["votes"] for item in page.related] == [1202, 1203]


@pytest.mark.parametrize(
    "picture",
    [
        '<img src="/pictures/N.jpg?uid=SECRET&token=SECRET">',
        '<img src="https://SECRET.cdn.example/u/SECRET/N.jpg;s=SECRET#SECRET">',
        '<img srcset="/N.jpg?uid=SECRET 1x, /big/N.jpg?uid=SECRET 2x">',
        """<img style="--user: SECRET; background: url('/N.jpg?uid=SECRET&token=SECRET')">""",
    ],
)
def test_a_fixture_keeps_only_a_pictures_name_and_the_words_that_are_read(picture):
    cards = "".join(
        f'<li><a href="/film/{n}">{picture.replace("N", str(n))}<span>Film {n}</span></a>'
        f'<b class="votes">{n}0 votes. Deliver to SECRET, SECRET Street</b></li>'
        for n in (2, 3)
    )
    scraper = scraper_from(tomllib.loads(SCRAPER + 'image = "img"'))
    files = fixture_files(scraper, Document(URL, f'<ul id="related">{cards}</ul>'))
    assert "secret" not in "".join(files.values()).lower()
    expected = tomllib.loads(files["1.toml"])["related"]
    assert [card["image"].rpartition("/")[2] for card in expected] == ["2.jpg", "3.jpg"]
    assert [card["attributes"]["votes"] for card in expected] == [20, 30]


def test_a_json_reply_is_trimmed_too():
    table = tomllib.loads(SCRAPER) | {"page": {}, "shelf": {"json": "films", "id": {"json": "id"}}}
    reply = {"viewer": "SECRET", "films": [{"id": n, "click": "SECRET"} for n in (2, 3)]}
    files = fixture_files(scraper_from(table), Document(URL, json.dumps(reply)))
    assert json.loads(files["1.json"]) == {"films": [{"id": 2}, {"id": 3}]}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"#related"', '"#similar"', "shelf.select (`#similar`) matches nothing"),
        ('card = "li"', 'card = "div"', "shelf.card (`div`) matches nothing"),
        ('link = "a"', 'link = "a.film"', "shelf.link (`a.film`) matches nothing"),
        ('".votes"', '".n"', "shelf.fields.votes (`.n`): expected 1202 for item 2, found nothing"),
        ('"h1"', '"b"', "page.title (`b`): expected 'Film 1' for item 1, found '1,202'"),
        (r"\d+)'" + "\nurl", r"1)'" + "\nurl", "shelf.link (`a`) or item (`^/film/(?P<id>1)`)"),
        ("^/film", "^/movie", "hosts or item (`^/movie/"),
    ],
)
def test_a_failure_names_the_file_the_key_and_the_selector(tmp_path, old, new, message):
    file = saved(tmp_path)
    assert check(load_file(file)[0]).failures == []
    file.write_text(SCRAPER.replace(old, new))
    (failure,) = check(load_file(file)[0]).failures
    assert failure.startswith(f"{file}: {message}")
    assert failure.endswith(f"[{tmp_path / 'fixtures/films/1.toml'}]")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("addresses.toml", f'ignored = ["{URL}"]', "should give no match, but gives the id '1'"),
        ("addresses.toml", "items = 3", "is not a fixture"),
        ("1.toml", "url = ", "1.toml: Invalid value"),
        ("1.toml", f'url = "{URL}"\nrelated = [1]', "is not a fixture"),
        ("2.html", "<p>", "2.toml"),
    ],
)
def test_a_wrong_or_damaged_fixture_is_named(tmp_path, name, text, message):
    file = saved(tmp_path)
    (tmp_path / "fixtures/films" / name).write_text(text)
    assert message in check(load_file(file)[0]).failures[-1]


def test_a_broken_scrapers_fixture_fails_until_it_is_mended(tmp_path):
    redesigned = PAGE.replace('<ul id="related"', '<h2>Similar films</h2><ul id="similar"')
    file = saved(tmp_path, page=redesigned)
    assert "expected the items ['2', '3'], found []" in check(load_file(file)[0]).failures[0]
    file.write_text(SCRAPER.replace("#related", "#similar"))
    assert check(load_file(file)[0]).failures == []


@needs_shared
@pytest.mark.parametrize("site", ["stackexchange", "youtube"])
def test_a_real_page_shrinks_to_what_is_read(site):
    entry = next(entry for entry in saved_index(site) if entry["related"])
    document = Document(entry["url"], saved_page(f"{site}/{entry['file']}"))
    scraper, _ = Registry().find(entry["url"])
    (name, text), (_, expected) = fixture_files(scraper, document).items()
    assert Path(name).suffix in entry["file"]
    assert len(text) < len(document.text) / 20
    assert [card["id"] for card in tomllib.loads(expected)["related"]] == entry["related"]

import csv
import io
import json
import re
import shlex
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from reshelf.app.crawl import MAX_BUDGET, crawl
from reshelf.app.service import Service
from reshelf.cli import app
from reshelf.errors import NotFound, TooLarge
from tests.manual import examples

GRAPHML = {"": "http://graphml.graphdrawing.org/xmlns"}


def crawled(site, budget, start=1):
    with Service.open() as service:
        return service.run(crawl(service, site.url(start), budget))


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def test_keeps_to_its_budget_and_resumes_without_asking_twice(site):
    first = crawled(site, 10)
    assert site.fetched == [f"/film/{n}" for n in range(1, 11)]
    assert (first.fetches, len(first.lists), first.unread) == (10, 10, 6)
    assert crawled(site, 0).lists == first.lists
    last = crawled(site, 100)
    assert (last.fetches, last.unread, len(site.fetched)) == (50, 0, 60)
    assert last.lists == {str(n): list(map(str, ids)) for n, ids in site.lists.items()}


def test_obeys_robots_and_the_pace(site, monkeypatch):
    monkeypatch.setenv("RESHELF_PACE", "0.2")
    site.robots = "User-agent: *\nDisallow: /film/2$\n"
    found = crawled(site, 4)
    assert site.fetched == ["/film/1", "/film/3", "/film/4", "/film/5"]
    assert found.failures == {"robots": 1}
    times = [at for path, at, _ in site.requests if path != "/robots.txt"]
    assert sum(later - at for at, later in pairwise(times)) > 0.2


def test_dead_links_do_not_use_up_a_later_budget(site):
    for film in (2, 3):
        site.answers[f"/film/{film}"] = 404, {}, "Not here"
    assert crawled(site, 3).failures == {"gone": 2}
    assert list(crawled(site, 2).lists) == ["1", "4", "5"]


def test_waits_out_a_short_retry_after(site):
    def once(handler):
        del site.answers["/film/2"]
        handler.send_response(429)
        handler.send_header("Retry-After", "1")
        handler.end_headers()

    site.answers["/film/2"] = once
    assert list(crawled(site, 4).lists) == ["1", "2", "3"]


@pytest.mark.parametrize(
    "answer",
    [(429, {"Retry-After": "3600"}, "Later"), (200, {}, "<title>Just a moment...</title>")],
)
def test_a_wall_or_a_long_rest_ends_it_with_what_was_read(site, answer):
    site.answers["/film/3"] = answer
    found = crawled(site, 50)
    assert (list(found.lists), len(site.fetched)) == (["1", "2"], 3)
    assert "/film/3" in found.stopped


def test_refuses_a_missing_first_page_and_a_vast_budget(site):
    with pytest.raises(NotFound):
        crawled(site, 5, start=999)
    with pytest.raises(TooLarge):
        crawled(site, MAX_BUDGET + 1)


def test_exports_keep_titles_as_text(site, tmp_path):
    title = '=SUM(1) <b a="1">&\uffff'
    site.title = lambda film: title
    items, graph = tmp_path / "items.csv", tmp_path / "graph.graphml"
    run("crawl", site.url(1), "--budget", 2, "--items", items, "--graphml", graph)

    rows = list(csv.DictReader(io.StringIO(items.read_text(encoding="utf-8"))))
    assert [row["read"] for row in rows] == ["True"] * 2 + ["False"] * 6
    assert (rows[4]["title"], rows[4]["year"]) == ("'" + title, "1970")
    root = ElementTree.parse(graph).getroot()
    keys = {key.get("attr.name"): key for key in root.findall("key", GRAPHML)}
    assert keys["year"].get("attr.type") == "long"
    text = root.findtext(f".//node[@id='5']/data[@key='{keys['title'].get('id')}']", "", GRAPHML)
    assert text == title.replace("\uffff", "\ufffd")
    edges = [
        (e.get("source"), e.get("target"), e[0].text) for e in root.iterfind(".//edge", GRAPHML)
    ]
    links = run("crawl", site.url(1), "--budget", 0).stdout.splitlines()
    assert links == ["source,target,rank", *map(",".join, edges)]
    assert (len(edges), edges[6]) == (12, ("2", "3", "1"))


def test_the_manuals_commands(site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    site.years = {film: 1950 + abs(film - 30) for film in site.lists}  # follows the ring of lists
    lines = re.sub("(https://)?films.example", f"http://{site.host}", examples("map.md", "sh")[0])
    _, places, leaks = (run(*shlex.split(line)[1:]).stdout for line in lines.splitlines())
    assert len(Path("edges.csv").read_text().splitlines()) == 1 + 60 * 6
    assert len(places.splitlines()) == 1 + 60
    year, director = json.loads(run("leaks", site.host, "--json").stdout)
    assert (year["attribute"], year["score"] > 0.9) == ("year", True)
    assert ["year", f"{year['score']:.0%}", "60"] in map(str.split, leaks.splitlines())
    assert director["score"] < director["chance"] + 0.15

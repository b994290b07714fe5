"""A site that Hugo builds, with lists from its own related-content feature."""

import json
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("hugo"), reason="Hugo is not installed")

CONFIG = """
title = "Walks"
[related]
includeNewer = true
threshold = 20
indices = [{ name = "tags", weight = 100 }]
"""
LAYOUT = """<!doctype html><html lang="en"><head><title>{{ .Title }} | {{ site.Title }}</title>
{{ template "_internal/opengraph.html" . }}</head><body>
<header><nav>
<a href="/">Walks</a> <a href="/walks/">All</a> <a href="/tags/">Tags</a></nav></header>
<main><h1>{{ .Title }}</h1>{{ .Content }}
<ul>{{ range .GetTerms "tags" }}
<li><a href="{{ .RelPermalink }}">{{ .Title }}</a></li>{{ end }}</ul>
{{ with site.RegularPages.Related . | first 4 }}SHELF{{ end }}</main>
<footer><ul>{{ range first 5 site.RegularPages }}
<li><a href="{{ .RelPermalink }}">{{ .Title }}</a></li>{{ end }}</ul></footer></body></html>"""
SHELVES = {
    # No names and no attributes, so each year costs a look-up in the item's own OpenGraph tags.
    "bare": """<h3>See also</h3><ul>{{ range . }}
        <li><a href="{{ .RelPermalink }}">{{ .Title }}</a></li>{{ end }}</ul>""",
    "cards": """<aside class="related"><h2>More walks</h2>{{ range . }}<article>
        <h3><a href="{{ .Permalink }}">{{ .Title }}</a></h3>
        <time>{{ .Date.Format "January 2, 2006" }}</time></article>{{ end }}</aside>""",
}


def year_of(walk):
    return 1985 if walk % 4 == 0 else 2020


@pytest.fixture(params=SHELVES)
def address(request, tmp_path):
    source = tmp_path / "site"
    for folder in ("content/walks", "layouts/_default"):
        (source / folder).mkdir(parents=True)
    (source / "config.toml").write_text(CONFIG)
    layout = LAYOUT.replace("SHELF", SHELVES[request.param])
    (source / "layouts/_default/single.html").write_text(layout)
    for walk in range(24):
        tags = [f"stage {(walk + step) % 24}" for step in range(3)]
        front = {"title": f"Walk {walk}", "date": f"{year_of(walk)}-05-{walk + 1:02}", "tags": tags}
        (source / f"content/walks/walk-{walk}.md").write_text(f"{json.dumps(front)}\n\nGo north.")
    handler = partial(SimpleHTTPRequestHandler, directory=source / "public")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        base = f"http://127.0.0.1:{server.server_port}"
        subprocess.run(["hugo", "--quiet", "--source", source, "--baseURL", base], check=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield base
        server.shutdown()


def test_a_drafted_scraper_meets_a_quota_with_no_edit(address, reshelf, tmp_path):
    reshelf("scrapers", "new", f"{address}/walks/walk-1/")
    rules = tmp_path / "rules.toml"
    rules.write_text('k = 4\n[[quotas]]\nattribute = "year"\nmax = 1989\nat_least = 2')

    done = reshelf("recommend", f"{address}/walks/walk-9/", "--rules", rules, "--json")
    shelf = json.loads(done.stdout)

    def walks(items):
        return [int(item["title"].removeprefix("Walk ")) for item in items]

    assert sorted(walks(shelf["original"])) == [7, 8, 10, 11]  # one of them is old
    assert len(shelf["items"]) == 4
    assert [year_of(walk) for walk in walks(shelf["items"])].count(1985) >= 2
    assert shelf["unmet"] == []

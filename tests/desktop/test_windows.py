"""Habits of Windows that can be had on any system."""

import json
import mimetypes

import pytest

from tests.live import live_service


def test_the_dashboard_loads_whatever_types_the_registry_gives_to_files(home, monkeypatch):
    mimetypes.init()
    for suffix in (".js", ".css", ".html", ".svg"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    expected = {
        "/": "text/html",
        "/static/main.js": "text/javascript",
        "/shared/dom.js": "text/javascript",
        "/docs/swagger-ui.css": "text/css",
        "/static/icon.svg": "image/svg+xml",
    }
    with live_service(home) as live:
        served = {path: live.client.get(path).headers["content-type"] for path in expected}
    assert {path: kind.partition(";")[0] for path, kind in served.items()} == expected


@pytest.mark.parametrize("command", ["scrape", "recommend"])
def test_redirected_output_is_utf8_whatever_the_code_page(reshelf, site, monkeypatch, command):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    site.title = lambda film: "千と千尋の神隠し"
    assert "千と千尋の神隠し" in reshelf(command, site.url(1)).stdout
    assert "千と千尋の神隠し" in str(json.loads(reshelf(command, site.url(1), "--json").stdout))

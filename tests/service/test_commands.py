import gzip
import json
import signal
import subprocess
import sys

import httpx
import pytest

from tests.service.test_shelves import ids, old

RULES = 'k = 6\n[[quotas]]\nattribute = "year"\nmax = 1989\nat_least = 3\n'


def test_recommend_prints_a_table_or_a_shelf(reshelf, site, tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_text(RULES)
    shelf = json.loads(reshelf("recommend", site.url(1), "--rules", rules, "--json").stdout)
    assert (old(shelf), shelf["fetches"]) == (3, len(site.fetched))
    table = reshelf("recommend", site.url(1), "--rules", rules).stdout
    assert "The site's list" in table
    assert "Film 10 (1970)" in table


def test_the_table_names_a_flag_and_a_number(reshelf, site, tmp_path):
    reshelf("labels", "set", site.url(2), "calm")
    reshelf("labels", "set", site.url(2), "stars", 4)
    quotas = [{"attribute": "calm", "at_least": 1}, {"attribute": "stars", "min": 4, "at_least": 1}]
    (tmp_path / "rules.json").write_text(json.dumps({"quotas": quotas}))
    table = reshelf("recommend", site.url(1), "--rules", tmp_path / "rules.json").stdout
    assert "Film 2 (calm; stars 4)" in table


def test_an_unmet_quota_is_a_success_and_failures_are_not(reshelf, site, tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_text("budget = 1\n" + RULES)
    assert "unmet, 1 of 3" in reshelf("recommend", site.url(1), "--rules", rules).stderr
    refusal = reshelf("recommend", "https://unknown.example/", status=1).stderr
    assert refusal.startswith("reshelf: no scraper")  # with no progress bar, as this is a pipe
    missing = reshelf("scrape", site.url(1), "--file", "missing.html", status=1)
    assert missing.stderr.startswith("reshelf: missing.html: No such file")
    reshelf("recommend", status=2)


def test_scrape_reads_a_saved_page_with_no_fetch(reshelf, site, tmp_path):
    saved = tmp_path / "saved.html"
    saved.write_text(site.html(1))
    page = json.loads(reshelf("scrape", site.url(1), "--file", saved, "--json").stdout)
    assert (page["item"]["title"], ids(page["related"])) == ("Film 1", site.lists[1])
    assert site.requests == []


def test_a_saved_page_may_be_gzipped_but_not_empty(reshelf, site, tmp_path):
    saved, packed = tmp_path / "saved.html.gz", gzip.compress(site.html(1).encode())
    for content, status, said in [
        (packed, 0, "Film 2"),
        (packed[:-20], 1, "saved.html.gz"),
        (gzip.compress(b"\n"), 1, "is empty"),
    ]:
        saved.write_bytes(content)
        done = reshelf("scrape", site.url(1), "--file", saved, status=status)
        assert said in done.stdout + done.stderr


def test_titles_stay_text_in_the_terminal(reshelf, site):
    site.title = lambda film: "[bold]x[/bold] \x1b]0;owned\x07 \u202eturned"
    for command in ("scrape", "recommend"):
        shown = reshelf(command, site.url(1)).stdout
        assert "[bold]x[/bold]" in shown
        assert not {"\x1b", "\x07", "\u202e"} & set(shown)


def test_serve_logs_neither_token_nor_address_and_refuses_a_port_in_use(reshelf, site, monkeypatch):
    monkeypatch.setenv("RESHELF_TOKEN", "a-secret-token")
    command = [sys.executable, "-m", "reshelf", "serve", "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as run:
        try:
            address = run.stdout.readline().split()[4].rstrip(".")
            answer = httpx.get(
                f"{address}/v1/related",
                params={"url": site.url(1)},
                headers={"Authorization": "Bearer a-secret-token"},
                timeout=60,
                trust_env=False,
            )
            refusal = reshelf("serve", "--port", httpx.URL(address).port, status=1).stderr
        finally:
            run.send_signal(signal.SIGTERM)
        log = run.stdout.read()
    assert ids(answer.json()["related"]) == site.lists[1]
    assert "in use" in refusal
    assert "a-secret-token" not in log
    assert "film" not in log


@pytest.mark.parametrize("answer", [(200, {}, "<p>Hello"), (200, {}, "{}"), (404, {}, "[]")])
def test_another_program_on_the_port_is_not_taken_for_the_service(reshelf, site, home, answer):
    site.answers["/healthz"] = answer
    (home / "address").write_text(f"http://{site.host}")
    assert "Service   not running" in reshelf("doctor").stdout
    assert "not running" in reshelf("dashboard", "--no-browser").stderr


def test_doctor_does_not_call_a_site_working_once_its_scraper_is_broken(reshelf, site, home):
    reshelf("scrape", site.url(1))
    assert "working" in reshelf("doctor").stdout
    next((home / "scrapers").glob("*.toml")).write_text("name =")
    report = reshelf("doctor", status=1).stdout
    assert "no scraper reads this site" in report and "working" not in report


def test_help_imports_nothing_heavy():
    probe = "import sys, reshelf.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", probe], text=True).split()
    assert not {"numpy", "pydantic", "fastapi", "httpx", "reshelf_scrapers"} & set(loaded)


def test_only_verbose_names_the_pages_fetched_and_why_the_search_stopped(reshelf, site, tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_text("budget = 2\n" + RULES.replace("at_least = 3", "at_least = 6"))
    logged = reshelf("recommend", site.url(1), "--rules", rules, "--verbose").stderr
    assert f"service fetched {site.url(1)}: 200" in logged
    assert "stopped after 2 fetches: budget" in logged
    assert "service fetched" not in reshelf("scrape", site.url(50)).stderr
    assert "service fetched" in reshelf("--verbose", "scrape", site.url(51)).stderr


def test_recommend_asks_a_running_service_and_prints_what_it_would_alone(
    reshelf, site, tmp_path, monkeypatch
):
    rules, saved, wrong = (tmp_path / name for name in ("rules.toml", "page.html.gz", "wrong.toml"))
    rules.write_text("budget = 0\n" + RULES)
    saved.write_bytes(gzip.compress(site.html(1).encode()))
    wrong.write_text("k = 'many'")
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")

    def outputs():
        done = reshelf("recommend", site.url(1), "--rules", rules, "--file", saved)
        refused = reshelf("recommend", site.url(1), "--rules", wrong, status=1)
        said = [line for line in refused.stderr.splitlines() if line.startswith("reshelf:")]
        return done.stdout, said, "numpy" in done.stderr

    table, refusal, loaded_engine = outputs()
    assert "Film 5 (" in table and "wrong.toml" in refusal[0] and loaded_engine
    command = [sys.executable, "-m", "reshelf", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as serve:
        try:
            next(line for line in serve.stderr if b"is serving" in line)
            assert outputs() == (table, refusal, False)
            monkeypatch.setenv("RESHELF_CACHE_DAYS", "1")  # which the service would not honour
            assert outputs() == (table, refusal, True)
        finally:
            serve.kill()

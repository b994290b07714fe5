"""Patterns from scrapers and users cannot stall the service."""

import pytest

from reshelf_scrapers import Registry, ScraperFault, SlowPattern, compile_pattern
from tests.scrapers.films import FILMS, films, page_of, read

EXPLOSIVE = "^(a|aa)+$"


def with_pattern(pattern):
    fields = {"author": {"select": "a", "pattern": pattern}}
    return films(shelf={"select": "#related", "card": "li", "fields": fields})


@pytest.mark.timeout(20)
def test_nested_repeats_on_a_long_title_end():
    page = page_of(f'<a href="/film/2">{"a" * 60}!</a>')
    assert read(page, scraper=with_pattern(r"^((?:\w+\s?)+) by ")).related[0].attributes == {}
    with pytest.raises(ScraperFault, match=r"\(a\|aa\)\+\$' takes too long"):
        read(page, scraper=with_pattern(EXPLOSIVE))


def test_many_slow_matches_add_up():
    pattern = compile_pattern(EXPLOSIVE)
    with pytest.raises(SlowPattern):
        for _ in range(2000):
            pattern.search("a" * 22 + "!")
    assert pattern.search("aaa")


def test_a_slow_address_pattern_is_a_problem_of_its_own_scraper(tmp_path):
    (tmp_path / "films.toml").write_text(FILMS.replace(r"\d+)'", "(a|aa)+)$'"))
    registry = Registry(tmp_path)
    assert registry.find(f"https://films.example/film/{'a' * 60}!") is None
    assert "takes too long" in registry.problems[0].message


@pytest.mark.parametrize("pattern", ["(", "a{999999999}", "((a{999}){999}){999}", "a" * 10_001])
def test_a_pattern_that_is_wrong_or_too_large_is_refused(pattern):
    with pytest.raises(ValueError, match=r"not a regular expression|at most|repeats"):
        compile_pattern(pattern)


def test_scrapers_say_whether_the_terms_forbid_automated_access():
    terms = {scraper.name: scraper.automated_access for scraper in Registry().all()}
    assert [terms[name] for name in ("youtube", "imdb", "douban")] == ["forbidden"] * 2 + [
        "unstated"
    ]
    assert films(automated_access="allowed").automated_access == "allowed"

import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reshelf import rerank
from reshelf.errors import TooLarge
from reshelf.rules.grammar import MAX_TEXT, read
from reshelf.rules.grammar.combinators import GRAMMAR_WORDS
from reshelf.rules.vocabulary import Vocabulary
from reshelf.rules.wording import Wording, text_of
from tests.words.scoring import WISHES, verdict
from tests.words.sites import SITES, TODAY

PHRASINGS = tomllib.loads(Path(__file__).with_name("phrasings.toml").read_text("utf-8"))


def understood(site, text):
    reading = read(text, SITES[site], TODAY)
    return text_of(Wording(SITES[site]).sentences(reading.rules)), reading.hints


def test_the_collected_wishes_are_read_right():
    assert [wish[1] for wish in WISHES if verdict(*wish) != "right"] == []


@pytest.mark.parametrize("site", PHRASINGS)
def test_phrasings(site):
    expected = {text: (said, []) for text, said in PHRASINGS[site].items()}
    assert {text: understood(site, text) for text in expected} == expected


@pytest.mark.parametrize(
    ("site", "text", "advice"),
    [
        ("imdb", "no horor", "Did you mean “Horror”"),
        ("imdb", "no old films", "Give a limit for “old”"),
        ("imdb", "nothing below 7", "what the number"),
        ("imdb", "no horror, unless it is really scary", "“scary” is not known"),
        ("imdb", "half directed by women", "nothing about people"),
        ("imdb", "nothing from Narnia", "No directors called Narnia"),
        ("imdb", "at most 3 per decade", "no “decade” to count by"),
        ("imdb", "at most two from one channel", "no “channel” to count by"),
        ("imdb", "no Star Wars", "“with Star Wars in the title”"),
        ("imdb", "no films marked favourite", "is marked “favourite”"),
        ("imdb", "nothing tagged roguelike", "no tags"),
        ("amazon", "only products in stock", "is marked “sold out”"),
        ("imdb", "no horror until 31 February", "no such date"),
        ("imdb", "only comedies except romance", "“but not”"),
        ("imdb", "nothing over $5", "gives no price"),
        ("imdb", "hide everything", "which items"),
        ("imdb", "don't hide horror", "Try a wish"),
        ("imdb", "150% comedy", "more than the whole list"),
        ("youtube", "no shorts, but only on Mondays", "“Mondays” is not known"),
        ("youtube", "no football this week", "“for this week”"),
        ("youtube", "nothing under 2 minutes and over an hour", "Nothing can be both"),
        ("youtube", "no titles matching /(/", "not a regular expression"),
        ("amazon", "no clickbait", "Nothing on this site is marked"),
        ("steam", "???", "Try a wish"),
        ("steam", "(" * 500, "Brackets"),
    ],
)
def test_a_wish_that_is_unclear_gives_no_rule_and_is_named_whole(site, text, advice):
    said, [hint] = understood(site, text)
    assert (said, hint.text) == ("", text)
    assert advice in hint.message


@pytest.mark.parametrize(
    ("site", "text", "said"),
    [
        ("steam", "3 anime", "At least 3 games tagged “Anime”"),
        ("amazon", "3 books", "At least 3 products in the category “Books”"),
        ("goodreads", "3 books", "Show 3 books"),
    ],
)
def test_a_count_of_a_value_is_not_the_lists_length(site, text, said):
    assert understood(site, text) == (said, [])


def test_an_attribute_called_minutes_is_a_length():
    [quota] = read("2 under an hour", Vocabulary({"minutes": "number"})).rules.quotas
    assert (quota.attribute, quota.below, quota.at_least) == ("minutes", 60, 2)


@pytest.mark.parametrize(
    ("text", "said", "unread"),
    [
        ("no horror, under 2 hours", "No Horror films", "under 2 hours"),
        ("at most 2 comedies, 3 dramas", "At most 2 Comedy films", "3 dramas"),
        ("5 films, 20 films", "Show 5 films", "20 films"),
        ("frob and nitz, no war", "No War films", "frob and nitz"),
    ],
)
def test_the_clear_wishes_beside_an_unclear_one_are_read(text, said, unread):
    found, [hint] = understood("imdb", text)
    assert (found, hint.text, text[hint.start : hint.end]) == (said, unread, unread)


@pytest.mark.parametrize(
    ("text", "completed"),
    [
        ("nothing from Nile", "nothing from NileRed"),
        ("no shorts, nothing by linus t", "no shorts, nothing by Linus Tech Tips"),
        ("at most 2 per ch", "at most 2 per channel"),
        ("no shorts exc", "no shorts except"),
    ],
)
def test_completions(text, completed):
    assert read(text, SITES["youtube"]).completions[0].text == completed


def test_a_flag_that_the_site_lacks_is_not_suggested():
    assert read("no clickb", SITES["imdb"]).completions == []


@pytest.mark.parametrize(
    ("wish", "kept"), [("no titles in all caps", [1, 2]), ("no titles with emoji", [0, 2])]
)
def test_named_patterns(wish, kept):
    titles = ["ÇA EXPLOSE 2!", "Nice 🔥", "Top 10 #1"]
    assert rerank([3, 2, 1], {"title": titles}, read(wish, SITES["youtube"]).rules).indices == kept


def test_the_longest_list_of_words_reads_back_and_a_longer_text_is_refused():
    words = [f"word{number}" for number in range(5000)]
    text = "no titles containing " + ", ".join(f'"{word}"' for word in words)
    assert list(read(text, SITES["youtube"]).rules.quotas[0].contains) == words
    with pytest.raises(TooLarge):
        read("x" * (MAX_TEXT + 1), SITES["youtube"])
    with pytest.raises(TooLarge, match="in parts"):
        read("no frobs, " * 9000, SITES["youtube"])


WORDS = st.sampled_from(sorted(GRAMMAR_WORDS)) | st.sampled_from(
    ["no", "only", "0", "3", "1990", "9" * 20, "-1", "2.5", "9999-12-31", "horror", '""', "(", ")"]
)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(sorted(SITES)), st.lists(WORDS | st.text(max_size=3), max_size=7).map(" ".join)
)
def test_any_text_gives_rules_or_a_hint(site, text):
    said, hints = understood(site, text)
    assert said or hints or not text.strip()

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reshelf import rerank
from reshelf.rules.text import Search, fold, is_misspelling


def is_blocked(words, title):
    rules = {"quotas": [{"attribute": "title", "contains": words, "at_most": 0}]}
    return not rerank([1], {"title": [title]}, rules).indices


@pytest.mark.parametrize(
    ("word", "title"),
    [
        ("prank", "ᴘʀᴀɴᴋ night"),
        ("prank", "𝐏𝐑𝐀𝐍𝐊™ night"),
        ("prank", "pra\u00adnks"),
        ("❤️", "I ❤ clay"),
        ("👍", "great👍🏽"),
        ("istanbul", "İSTANBUL turu"),
        ("aile", "AİLE günü"),
        ("kadın", "KADIN ve spor"),
        ("pokemon", "Pokémon cards"),
        ("lodz", "Łódź by tram"),
        ("strasse", "Die Straße"),
        ("कम", "बहुत कम पानी"),
        ("spider man", "Spider-Man's return"),
        ("you wont believe", "You Won’t Believe It"),
        ("c++", "Learn C++ today"),
        ("게임", "새 게임을 하다"),
        ("iphone", "新しいiPhoneを買う"),
    ],
)
def test_a_keyword_is_found_in_any_script_and_style(word, title):
    assert is_blocked(word, title)


@pytest.mark.parametrize(
    ("word", "title"),
    [
        ("कम", "मेरी कमीज़"),
        ("मन", "कामना का गीत"),
        ("AU", "Ein Tag aus Holz"),
        ("HI", "His first pot"),
        ("мой", "мои друзья"),
        ("c++", "Vitamin C"),
        ("か", "が"),
        ("\u200b", "anything"),
    ],
)
def test_a_keyword_is_not_found_inside_another_word(word, title):
    assert not is_blocked(word, title)


@pytest.mark.timeout(10)
def test_the_longest_list_of_words_is_searched():
    words = [f"word{number}" for number in range(5000)]
    assert is_blocked(words, "the word4999s")
    assert not is_blocked(words, "the word5000")


@pytest.mark.parametrize(
    ("typed", "text", "found"),
    [
        ("Robert Langdon", "Angels & Demons (Robert Langdon, #1)", True),
        ("leon", "Léon", True),
        ("spider man", "Spider-Man", True),
        ("man spid", "Spider-Man", True),
        ("leon", "Napoleon", False),
        ("子猫", "かわいい子猫の動画", True),
        ("猫子", "かわいい子猫の動画", False),
        ("?", "Who?", True),
        ("%", "Who?", False),
        ("", "Anything", True),
    ],
)
def test_a_search_finds_the_beginnings_of_words(typed, text, found):
    assert Search(typed).finds(text) is found


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.text())
def test_folding_twice_changes_nothing(text):
    assert fold(fold(text)) == fold(text)


@pytest.mark.parametrize(
    ("typed", "known", "expected"),
    [
        ("horor", "Horror", True),
        ("Darma", "Drama", True),
        ("Comedi", "Comedy", True),
        ("Sports", "Sport", True),
        ("Sci Fi", "Sci-Fi", True),
        ("horror", "Horror", False),
        ("Studio A", "Studio B", False),
        ("Vsauce2", "Vsauce", False),
        ("Austria", "Australia", False),
        ("Music", "Musical", False),
    ],
)
def test_misspellings(typed, known, expected):
    assert is_misspelling(typed, known) is expected

from datetime import date

import pytest
from hypothesis import HealthCheck, Phase, assume, given, settings
from hypothesis import strategies as st

from reshelf.errors import BadInput
from reshelf.rules import parse_rules
from reshelf.rules.grammar import read
from reshelf.rules.logic import condition_of, logic_of
from reshelf.rules.vocabulary import Vocabulary
from reshelf.rules.wording import Wording, text_of
from tests.words.scoring import meaning
from tests.words.sites import SITES

VOCABULARIES = SITES | {"unknown": Vocabulary()}

TEXT = st.sampled_from(
    ["Horror", "Sci-Fi", "NileRed", "no", "1", "3", "9", "a, b or c", "“x” \\", "a\nb", "日本"]
) | st.text(min_size=1, max_size=4).filter(str.strip)
NUMBER = st.sampled_from([0, 1, 5, 7.5, 60, 90, 120, 3600, 1980, 1989, 1990, 25_000, -2, 1e-7])
DAY = st.dates(date(1, 1, 1)).map(str) | st.dates(date(2020, 1, 1), date(2030, 1, 1)).map(str)
SCALAR = st.one_of(TEXT, TEXT, NUMBER, st.booleans())
VALUES = SCALAR | st.lists(SCALAR, min_size=1, max_size=3)
FRACTION = st.sampled_from([0, 0.25, 0.5, 0.7, 1])
LIMIT = st.integers(0, 6) | st.sampled_from(["50%", "1/3", "12.5%", "100%"])
TESTS = dict.fromkeys(["min", "max", "above", "below"], st.one_of(NUMBER, NUMBER, DAY)) | {
    "is": VALUES,
    "contains": VALUES,
    "about": VALUES,
    "matches": st.sampled_from(["vevo$", r"\bDLC\b", "a/b", " x", r"\\", "“|”"]),
    "last_days": st.sampled_from([0, 1, 30, 365, 5000]),
    "within": st.sampled_from([0, 0.5, 5, 2000]),
    "same": st.booleans(),
    "negate": st.booleans(),
}


def some(most, **choices):
    keys = st.lists(st.sampled_from(sorted(choices)), max_size=most, unique=True)
    return keys.flatmap(lambda chosen: st.fixed_dictionaries({k: choices[k] for k in chosen}))


def joined(*tables):
    return st.tuples(*tables).map(lambda parts: {k: v for part in parts for k, v in part.items()})


def any_rules(vocabulary):
    name = st.sampled_from([*vocabulary.kinds, "title", "id", "My label", "not"])
    named = st.fixed_dictionaries({"attribute": name})
    leaf = joined(named, some(2, **TESTS))
    condition = st.recursive(
        leaf,
        lambda inner: joined(
            leaf | st.just({}),
            some(
                3,
                all=(parts := st.lists(inner, min_size=1, max_size=2)),
                unless=parts,
                negate=st.just(True),
            ),
        ).filter(lambda table: table.keys() - {"negate"}),
        max_leaves=4,
    )
    limits = some(2, at_least=LIMIT, at_most=LIMIT).map(lambda found: found or {"at_most": 0})
    each = joined(named, st.just({"each": True}), some(1, values=VALUES))
    until = some(1, until=DAY)
    quota = joined(
        condition,
        limits,
        st.one_of(st.just({}), st.just({}), each),
        until,
        some(1, unknown=st.just("allow")),
    )
    toward = joined(named, st.fixed_dictionaries({"toward": st.sampled_from(["high", "low"])}))
    weight = some(1, weight=st.sampled_from([-1, -0.5, -0.3, -0.25, 0, 0.25, 0.9, 1]))
    options = some(
        2,
        cuts=st.lists(NUMBER, min_size=1, max_size=3) | st.lists(DAY, min_size=1, max_size=2),
        strength=FRACTION,
    )
    shares = st.dictionaries(TEXT, st.sampled_from([0.3, 0.7, 1, 50]), min_size=1, max_size=3)
    others = some(
        2,
        k=st.integers(1, 30),
        method=st.sampled_from(["guided", "post_process", "etp"]),
        budget=st.sampled_from([0, 1, 12, 5000]),
        refine=st.integers(0, 3),
        personal=st.booleans(),
        hide_seen=st.sampled_from(["opened", "finished", "never"]),
        also_from=st.lists(TEXT, max_size=2),
        topics=st.lists(TEXT, max_size=3),
        model=joined(st.fixed_dictionaries({"name": TEXT}), some(1, weight=FRACTION)),
        calibrate=joined(named, some(1, to=shares), options),
        independent_of=joined(named, options),
    )
    prefer = st.lists(joined(condition | toward, weight, until), max_size=1)
    return joined(
        st.fixed_dictionaries({"quotas": st.lists(quota, max_size=2), "prefer": prefer}), others
    )


RULES = {site: any_rules(vocabulary) for site, vocabulary in VOCABULARIES.items()}


@pytest.mark.parametrize("site", VOCABULARIES)
# Shrinking takes minutes here, and the failing sentence already shows the cause.
@settings(
    phases=[Phase.generate],
    max_examples=60,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(st.data())
def test_any_rules_wording_reads_back_as_the_same_rules(site, data):
    vocabulary = VOCABULARIES[site]
    try:
        rules = parse_rules(data.draw(RULES[site]))
        # Bounds that contradict each other are refused once they stand side by side.
        for rule in (*rules.quotas, *rules.prefer):
            flat = condition_of(logic_of(rule, vocabulary.flags))
            parse_rules({"prefer": [{"attribute": "a"} | flat]})
    except BadInput:
        assume(False)
    text = text_of(Wording(vocabulary).sentences(rules))
    reading = read(text, vocabulary)
    assert reading.hints == [], text
    assert meaning(reading.rules, vocabulary.flags) == meaning(rules, vocabulary.flags), text

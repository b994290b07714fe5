"""Ready rules for a site: its scraper's, then general ones that its attributes allow."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from reshelf.errors import BadInput
from reshelf.rules.merging import fingerprint
from reshelf.rules.parsing import parse_rules
from reshelf.rules.plurals import plural, singular
from reshelf.rules.vocabulary import Vocabulary
from reshelf.rules.wording import Wording, text_of
from reshelf_scrapers import Preset


@dataclass(frozen=True, slots=True)
class WordedPreset:
    """`text` says the rules in words, and reads back as them."""

    name: str
    description: str
    text: str
    rules: dict[str, Any]


def worded(presets: Sequence[Preset], site: Vocabulary) -> list[WordedPreset]:
    """One whose rules are malformed is left out; `reshelf scrapers check` names the fault."""
    found = []
    for preset in presets:
        try:
            text = text_of(Wording(site).sentences(parse_rules(preset["rules"])))
        except BadInput:
            continue
        found.append(WordedPreset(preset["name"], preset["description"], text, preset["rules"]))
    return found


def presets_for(own: Sequence[Preset], site: Vocabulary) -> list[WordedPreset]:
    """The scraper's presets, then the general ones that differ from them in name and rules."""
    found = worded(own, site)
    names = {preset.name.lower() for preset in found}
    taken = {fingerprint(preset.rules) for preset in found}
    general = [
        Preset(name=name, description=description, rules=rules)
        for name, description, rules in _general(site)
        if name.lower() not in names and fingerprint(rules) not in taken
    ]
    return found + worded(general, site)


def _general(site: Vocabulary) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """The name, description and rules of each preset that the site's attributes allow."""
    items, medians = plural(site.noun), site.medians
    popularity, rating, maker = site.role("popularity"), site.role("rating"), site.role("maker")
    if popularity and medians.get(popularity, 0) > 1:
        few = {"attribute": popularity, "below": _rounded(medians[popularity], ".2g")}
        if rating and rating != popularity and rating in medians:
            good = {"attribute": rating, "min": _rounded(medians[rating], ".1f")}
            description = f"Four {items} with a good rating, but fewer {popularity} than most here."
            yield "Hidden gems", description, {"quotas": [{"all": [good, few], "at_least": 4}]}
        else:
            description = f"Four {items} with fewer {popularity} than most here."
            yield "Lesser known", description, {"quotas": [few | {"at_least": 4}]}
    if "year" in medians:
        decade = int(min(medians["year"], date.today().year - 10)) // 10 * 10
        bounds = {"max": decade - 1}, {"min": decade, "max": decade + 9}, {"min": decade + 10}
        quotas = [{"attribute": "year", **each, "at_least": "20%"} for each in bounds]
        description = f"A fifth each from before, in and after the {decade}s."
        yield "Across the decades", description, {"quotas": quotas}
    if grouping := site.role("kind") or maker:
        mix = {"attribute": grouping, "to": "history"}
        yield "Like my history", "The same mix as in your history.", {"calibrate": mix}
    if popularity:
        description = "Little-known ones get the same chance."
        yield "Ignore popularity", description, {"independent_of": {"attribute": popularity}}
    if maker:
        one, block = singular(maker), {"attribute": maker, "same": True, "at_most": 0}
        description = f"Nothing from the {one} of the page that you are on."
        yield f"Not this {one} again", description, {"quotas": [block]}
    if "clickbait" in site.flags:
        block = {"attribute": "clickbait", "is": True, "at_most": 0}
        yield "No clickbait", "Hides titles that look like bait.", {"quotas": [block]}


def _rounded(number: float, precision: str) -> float:
    rounded = float(format(number, precision))
    return int(rounded) if rounded.is_integer() else rounded

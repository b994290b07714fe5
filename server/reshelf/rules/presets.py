"""Ready rules for a site: its scraper's, then general ones that its attributes allow."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from reshelf.errors import BadInput
from reshelf.rules.merging import fingerprint
from reshelf.rules.parsing import parse_rules
from reshelf.rules.vocabulary import Vocabulary, plural, singular
from reshelf.rules.wording import Wording, quoted, text_of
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
    from reshelf.rules.grammar import read  # building the grammar takes a moment

    names = {preset["name"].lower() for preset in own}
    rules = {fingerprint(preset["rules"]) for preset in own}
    general = [
        Preset(name=name, description=description, rules=data)
        for name, description, text in _general(site)
        if not (reading := read(text, site)).hints
        and name.lower() not in names
        and fingerprint(data := reading.rules.as_data()) not in rules
    ]
    return worded([*own, *general], site)


def _general(site: Vocabulary) -> Iterator[tuple[str, str, str]]:
    """Each one's name, description and sentence. The site's attributes may not allow them all."""
    items, medians = plural(site.noun), site.medians
    popularity, rating, maker = site.role("popularity"), site.role("rating"), site.role("maker")
    if popularity and medians.get(popularity, 0) > 1:
        few = f"whose {quoted(popularity)} is under {float(f'{medians[popularity]:.2g}'):f}"
        if rating and rating != popularity and rating in medians:
            good = f"rated {round(medians[rating], 1)} or more"
            description = f"Four {items} with a good rating, but fewer {popularity} than most here."
            yield "Hidden gems", description, f"At least 4 {good} and {few}"
        else:
            description = f"Four {items} with fewer {popularity} than most here."
            yield "Lesser known", description, f"At least 4 {few}"
    if "year" in medians:
        decade = int(min(medians["year"], date.today().year - 10)) // 10 * 10
        yield (
            "Across the decades",
            f"A fifth each from before, in and after the {decade}s.",
            f"20% from before {decade}. 20% from the {decade}s. 20% from {decade + 10} or later",
        )
    yield "Like my history", "The same mix as in your history.", "Like my history"
    yield "Ignore popularity", "Little-known ones get the same chance.", "Ignore popularity"
    if maker:
        one = singular(maker)
        description = f"Nothing from the {one} of the page that you are on."
        yield f"Not this {one} again", description, f"Nothing from this {one}"
    yield "No clickbait", "Hides titles that look like bait.", "No clickbait"

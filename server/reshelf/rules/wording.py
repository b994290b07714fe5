"""Writes a rule in English. `reshelf.rules.grammar` reads it back as the same rule."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from reshelf.rules.logic import (
    ANYTHING,
    Logic,
    Not,
    Test,
    all_of,
    alternatives,
    conjuncts,
    logic_of,
    negated,
)
from reshelf.rules.plurals import counted, numeral, plural, singular
from reshelf.rules.schema import Calibrate, Condition, IndependentOf, Preference, Quota, Rules
from reshelf.rules.text import fold
from reshelf.rules.values import Scalar, many, name_of
from reshelf.rules.vocabulary import (
    DIRECTIONS,
    GENRES,
    MONTHS,
    SECONDS_IN,
    TEXT_KINDS,
    TITLE_PATTERNS,
    Vocabulary,
)

BRIEF_VALUES = 4

WEIGHTS = {
    1: "Strongly prefer",
    0.5: "Prefer",
    0.25: "Slightly prefer",
    -0.25: "Slightly fewer",
    -0.5: "Fewer",
    -1: "Avoid",
}

_SWITCHES: dict[tuple[str, object], str] = {
    ("personal", True): "Draw on my history",
    ("personal", False): "Do not draw on my history",
    ("hide_seen", "opened"): "Hide what I have opened",
    ("hide_seen", "finished"): "Hide only what I have finished",
    ("hide_seen", "never"): "Include what I have seen",
    ("budget", 0): "Fetch no pages",
}
_BOUNDS = {"min": "at least", "max": "at most", "above": "over", "below": "under"}
_RATED = {"min": "{} or more", "max": "{} or less", "above": "above {}", "below": "below {}"}
_DATED = {"min": "{} or later", "max": "{} or earlier", "above": "after {}", "below": "before {}"}
_FLAG_NOUNS = ("advert", "list", "short", "woman")
_FLAG_ADJECTIVES = ("clickbait", "featured", "live", "sold_out", "verified")
_FLAG_PHRASES = {"subscribed": "from my subscriptions", "on_sale": "on sale"}
_COUNTED = ("views", "votes", "pages", "subscribers", "listeners", "members", "followers", "posts")
_WHOSE_IS = re.compile(r"^whose [a-z ]+ is(?= “)")
_PLAIN_NAME = re.compile(r"[a-z]{3,}(?:_[a-z]{2,})*")


@dataclass(frozen=True, slots=True)
class Sentence:
    """`rule` is the place of what it says, such as "quotas[0]" or "calibrate"."""

    rule: str
    text: str


def text_of(sentences: Sequence[Sentence]) -> str:
    return ". ".join(sentence.text for sentence in sentences)


class Wording:
    """With `brief`, long lists of values are cut short, and so no longer read back."""

    def __init__(self, vocabulary: Vocabulary | None = None, brief: bool = False) -> None:
        self._site, self._brief = vocabulary or Vocabulary(), brief

    def sentences(self, rules: Rules) -> list[Sentence]:
        """One for each quota and preference, and for each other key that is set."""
        found = []
        for key in Rules.model_fields:
            value = getattr(rules, key)
            if key in ("quotas", "prefer"):
                found += [Sentence(f"{key}[{at}]", self.sentence(v)) for at, v in enumerate(value)]
            elif key in rules.model_fields_set and value not in (None, ()):
                found.append(Sentence(key, self._setting(key, value)))
        return found

    def sentence(self, rule: Quota | Preference) -> str:
        """Such as "No Action films"."""
        text = self._quota(rule) if isinstance(rule, Quota) else self._preference(rule)
        return f"{text}, until {_day(rule.until)}" if rule.until else text

    def items(self, condition: Condition, count: int = 2) -> str:
        """The items that fit, such as "films from before 1990"."""
        return self._items(logic_of(condition, self._site.flags), one=count == 1)

    def _quota(self, quota: Quota) -> str:
        logic = logic_of(quota, self._site.flags)
        given = {"at_least": quota.at_least, "at_most": quota.at_most} | dict(quota.shares)
        least, most = given.values()
        if most == 0 and not quota.each:
            text = self._block(logic)
        else:
            one = (least if most is None else most) == 1
            per = self._per(quota) if quota.each else ""
            items = self._items(logic, one, per, exceptions=quota.each)
            if quota.shares:
                items = re.sub(rf"^{re.escape(plural(self._site.noun))} (?!whose|but)", "", items)
            text = f"{_amount(least, most)} {items}"
        return f"{text}, allowing unknowns" if quota.unknown == "allow" else text

    def _block(self, logic: Logic) -> str:
        if isinstance(logic, Test) and self._is_named_item(logic):
            return f"Hide {self._trait(logic)}"
        if (
            all(isinstance(part, Not) for part in conjuncts(logic))
            and len(alternatives(logic)) == 1
        ):
            return f"Only {self._items(negated(logic))}"
        return f"No {self._items(logic, exceptions=True)}"

    def _per(self, quota: Quota) -> str:
        name = self._name(quota.attribute or "", one=True)
        if quota.values is None:
            return f" per {name}"
        return f" for each {name} among {self._values(many(quota.values), 'and')}"

    def _preference(self, rule: Preference) -> str:
        items = self._toward(rule) if rule.toward else self.items(rule)
        if opening := WEIGHTS.get(rule.weight):
            return f"{opening} {items}"
        return f"Prefer {items}, with weight {numeral(rule.weight)}"

    def _toward(self, rule: Preference) -> str:
        nouns, low = plural(self._site.noun), rule.toward == "low"
        for role, adjectives in DIRECTIONS.items():
            if self._site.role(role) == rule.attribute:
                return f"{adjectives[low].partition('|')[0]} {nouns}"
        name = rule.attribute or ""
        label = self._name(name) if self._site.kinds.get(name) == "number" else quoted(name)
        return f"{nouns} with {'lower' if low else 'higher'} {label}"

    def _setting(self, key: str, value: Any) -> str:
        match key:
            case "calibrate":
                return self._mix(value)
            case "independent_of":
                popular = value.attribute == self._site.role("popularity")
                name = "popularity" if popular else self._name(value.attribute)
                flag = value.attribute in self._site.flags  # "Ignore adverts" would be a block
                return f"{'Regardless of' if flag else 'Ignore'} {name}{self._options(value)}"
            case "model":
                weight = "" if value.weight == 0.5 else f", with weight {numeral(value.weight)}"
                return f"Rank with the model {quoted(value.name)}{weight}"
            case "also_from":
                return f"Draw on the sites {self._values(value, 'and')}"
            case "topics":
                return f"Sort into the topics {self._values(value, 'and')}"
            case "method":
                return f"Search with the method {value.replace('_', ' ')}"
            case "k":
                return f"Show {counted(value, self._site.noun)}"
            case "refine":
                return f"Fetch at most {counted(value, 'page')} for better picks"
        return _SWITCHES.get((key, value)) or f"Fetch at most {counted(value, 'page')}"

    def _mix(self, rule: Calibrate) -> str:
        name = self._name(rule.attribute)
        if not isinstance(rule.to, dict):
            return f"The same mix of {name} as my history{self._options(rule)}"
        percents = {key: Decimal(repr(share)) * 100 for key, share in rule.to.items()}
        if sum(percents.values()) == 100 and all(p == round(p, 2) for p in percents.values()):
            parts = [f"{p.normalize():f}% {quoted(key)}" for key, p in percents.items()]
        else:
            parts = [f"{counted(share, 'part')} {quoted(key)}" for key, share in rule.to.items()]
        return f"A mix of {name} with {self._listed(parts, 'and')}{self._options(rule)}"

    def _options(self, rule: Calibrate | IndependentOf) -> str:
        cuts = [cut if isinstance(cut, str) else numeral(cut) for cut in rule.cuts or ()]
        text = f", split at {self._listed(cuts, 'and')}" if cuts else ""
        usual = rule.strength == type(rule).model_fields["strength"].default
        return text if usual else f"{text}, at strength {numeral(rule.strength)}"

    def _items(
        self, logic: Logic, one: bool = False, per: str = "", exceptions: bool = False
    ) -> str:
        parts = conjuncts(logic)
        wanted = [p for p in parts if not isinstance(p, Not) or len(alternatives(p)) > 1]
        refused = [negated(part) for part in parts if part not in wanted]
        unwanted = self._either(refused)
        text, rest = self._head(wanted, one)
        traits = list(self._traits(rest))
        for at, trait in enumerate(traits):
            text += (
                f" {trait}" if not at or trait.startswith(("with ", "from ")) else f" and {trait}"
            )
        if not unwanted:
            return text + per
        if exceptions and (wanted or per):
            those = "" if unwanted.startswith(("from ", "by ", "the ", "(")) else "those "
            return f"{text}{per}, except {those}{unwanted}"
        match refused:
            case [Test(_, "is", str())] if _WHOSE_IS.match(unwanted) and not traits:
                return text + _WHOSE_IS.sub(r" \g<0> not", unwanted) + per
        if unwanted.startswith(("with ", "whose ")):
            unwanted = f"those {unwanted}"
        but = "but not" if traits or unwanted.startswith("those") else "not"
        return f"{text} {but} {unwanted}{per}"

    def _head(self, parts: Sequence[Logic], one: bool) -> tuple[str, list[Logic]]:
        """The noun with its adjectives, and the parts that are left to say after it."""
        noun, genre, adjectives, rest = self._site.noun, "", [], []
        for part in parts:
            flag = part.attribute if isinstance(part, Test) and self._is_flag(part) else ""
            if flag in _FLAG_NOUNS and noun == self._site.noun != flag:
                noun = flag
            elif flag in _FLAG_ADJECTIVES:
                adjectives.append(flag.replace("_", "-"))
            elif not genre and isinstance(part, Test) and self._is_genre(part):
                genre = self._listed([GENRES[fold(str(name))] for name in many(part.value)], "or")
            else:
                rest.append(part)
        return " ".join(filter(None, [*adjectives, genre, noun if one else plural(noun)])), rest

    def _traits(self, parts: list[Logic]) -> Iterator[str]:
        while parts:
            part, *parts = parts
            if not isinstance(part, Test):
                yield self._either(alternatives(part))
            elif parts and (span := self._range(all_of([part, parts[0]]))):
                parts = parts[1:]
                yield span
            else:
                yield self._trait(part)

    def _either(self, options: Sequence[Logic]) -> str:
        return " or ".join(
            self._trait(each) if isinstance(each, Test) else self._range(each) or self._aside(each)
            for each in options
        )

    def _aside(self, logic: Logic) -> str:
        return "(anything)" if logic == ANYTHING else f"({self._items(logic)})"

    def _range(self, logic: Logic) -> str | None:
        match conjuncts(logic):
            case Test(name, "min", low), Test(other, "max", high) if name == other:
                ends = self._measured(name, low), self._measured(name, high)
            case _:
                return None
        if None in ends:
            return None
        first, last = ends
        if name == "year" and low % 10 == 0 and high == low + 9:
            return f"from the {low}s"
        if name in ("year", self._site.role("date")):
            return f"from {first}" if low == high else f"from {first} to {last}"
        return self._framed(name, f"between {first} and {last}")

    def _trait(self, test: Test) -> str:
        """The words that follow the noun."""
        name, key, value = test.attribute, test.key, test.value
        kind = self._site.kinds.get(name)
        if key == "about":
            return f"about {self._values(many(value))}"
        if not key or self._is_flag(test):
            return (key and _FLAG_PHRASES.get(name)) or f"marked {self._name(name)}"
        if key in _BOUNDS and (amount := self._measured(name, value)):
            return self._bound(name, key, value, amount)
        if key == "last_days":
            days = _last(value, "day")
            main = name == self._site.role("date")
            if main and value % 365 == 0:
                return f"from {_last(value // 365, 'year')}" if value else "from today"
            return f"from {days}" if main else f"whose {quoted(name)} is in {days}"
        if key == "same":
            same = "the same {} as" if value else "a different {} from"
            return f"with {same.format(self._name(name, one=kind == 'list'))} this page"
        if key == "within":
            label = self._name(name) if name in ("year", "price", "rating") else quoted(name)
            return f"whose {label} is within {numeral(value)} of this page's"
        if key in _BOUNDS:
            limit = value if isinstance(value, str) else numeral(value)
            return f"whose {quoted(name)} is {_BOUNDS[key]} {limit}"
        return self._text_trait(test)

    def _text_trait(self, test: Test) -> str:
        name, key, value = test.attribute, test.key, test.value
        named = name in ("title", "id", "url") or self._site.kinds.get(name) in TEXT_KINDS
        label = self._name(name, one=True) if named else quoted(name)
        if key == "matches":
            for words, pattern in TITLE_PATTERNS.items():
                if (name, value) == ("title", pattern):
                    return words
            plain = re.fullmatch(r"[^/\s](?:[^/\n]*[^/\s])?", value) and not value.endswith("\\")
            return f"whose {label} matches {f'/{value}/' if plain else quoted(value)}"
        values = self._values(many(value))
        all_text = all(isinstance(each, str) for each in self._shown(many(value)))
        if key == "contains":
            in_title = name == "title" and all_text
            return f"with {values} in the title" if in_title else f"whose {label} contains {values}"
        if self._is_named_item(test):
            noun = plural(self._site.noun) if isinstance(value, tuple) else self._site.noun
            return f"the {noun} {self._listed(many(value), 'or', self._title)}"
        if all_text and name == self._site.role("maker"):
            by = singular(name) in ("artist", "author", "director")
            return f"{'by' if by else 'from'} {values}"
        if all_text and named and name == "tags":
            return f"tagged {values}"
        if all_text and name == self._site.role("kind"):
            return f"in the {label} {values}"
        return f"whose {label if all_text else quoted(name)} is {values}"

    def _measured(self, name: str, value: Scalar) -> str | None:
        """The value with its unit, or None if the attribute has no phrasing of its own."""
        site = self._site
        if isinstance(value, str):
            return _day(value) if name == site.role("date") and value >= "1001" else None
        # A scraper in Python need not declare its attributes.
        if (site.kinds or {"year": "number"}).get(name) != "number" or value < 0:
            return None
        if name == "year":
            return str(value) if type(value) is int and 1000 <= value < 2999 else None
        if name == site.role("length"):
            return _duration(value * SECONDS_IN[name]) if type(value) is int else None
        return numeral(value) if self._name(name) == name.replace("_", " ") else None

    def _bound(self, name: str, key: str, value: Any, amount: str) -> str:
        if name == "year" and key == "max":
            return f"from before {value + 1}"
        if name in ("year", self._site.role("date")):
            return f"from {_DATED[key].format(amount)}"
        if name == "rating":
            return self._framed(name, _RATED[key].format(amount))
        return self._framed(name, f"{_BOUNDS[key]} {amount}")

    def _framed(self, name: str, comparison: str) -> str:
        if name == self._site.role("length"):
            return f"of {comparison}" if comparison.startswith("at ") else comparison
        if name in _COUNTED:
            return f"with {comparison} {name}"
        verb = {"rating": "rated", "price": "costing"}.get(name, f"whose {self._name(name)} is")
        return f"{verb} {comparison}"

    def _is_flag(self, test: Test) -> bool:
        return test.attribute in self._site.flags and test.key == "is" and test.value is True

    def _is_genre(self, test: Test) -> bool:
        known = all(isinstance(name, str) and fold(name) in GENRES for name in many(test.value))
        return known and test.key == "is" and test.attribute == "genres" == self._site.role("kind")

    def _is_named_item(self, test: Test) -> bool:
        return (test.attribute, test.key) == ("id", "is") and any(
            name_of(id) in self._site.titles for id in self._shown(many(test.value))
        )

    def _title(self, id: Scalar) -> str:
        title = self._site.titles.get(name_of(id))
        if title is None:
            return f"id {_value(id)}"
        unique = self._brief or self._site.ids.get(fold(title)) == id
        return quoted(title) if unique else f"{quoted(title)} (id {_value(id)})"

    def _name(self, attribute: str, one: bool = False) -> str:
        """An attribute's name, in quotation marks unless it is a plain one of this site."""
        kinds = self._site.kinds
        if attribute in ("title", "id", "url"):
            return attribute
        if attribute not in kinds or not _PLAIN_NAME.fullmatch(attribute):
            return quoted(attribute)
        single = singular(attribute)
        shorten = one and kinds[attribute] == "list" and single not in kinds
        return (single if shorten else attribute).replace("_", " ")

    def _values(self, values: Sequence[Scalar], joiner: str = "or") -> str:
        return self._listed(values, joiner, _value)

    def _shown(self, values: Sequence[Any]) -> Sequence[Any]:
        return values[:BRIEF_VALUES] if self._brief and len(values) > BRIEF_VALUES + 1 else values

    def _listed(self, values: Sequence[Any], joiner: str, word: Callable[[Any], str] = str) -> str:
        parts = list(map(word, self._shown(values)))
        if rest := len(values) - len(parts):
            parts.append(f"{rest:,} others")
        return f" {joiner} ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def quoted(text: str) -> str:
    return "“" + re.sub(r"([\\“”])", r"\\\1", text) + "”"


def _value(value: Scalar) -> str:
    if isinstance(value, str):
        return quoted(value)
    return name_of(value) if abs(value) < 10_000 else numeral(value)  # a year has no comma


def _last(count: int, unit: str) -> str:
    return f"the past {unit}" if count == 1 else f"the last {counted(count, unit)}"


def _amount(least: object, most: object) -> str:
    low, high = ("half" if limit == "50%" else limit for limit in (least, most))
    if most is None:
        return f"At least {low}"
    if least is None:
        return f"At most {high}"
    return f"Exactly {low}" if least == most else f"Between {least} and {most}"


def _duration(seconds: int) -> str:
    if seconds and seconds % 3600 == 0:
        return counted(seconds // 3600, "hour")
    return counted(seconds, "second") if seconds % 60 else counted(seconds // 60, "minute")


def _day(iso: str) -> str:
    day = date.fromisoformat(iso)
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}" if 1000 < day.year < 2999 else iso

"""Rules to and from English. Neither route stores anything."""

from typing import Any

from reshelf.api.context import ServiceDep, new_router
from reshelf.app import words
from reshelf.app.rules import load
from reshelf.app.schemas import Body
from reshelf.rules import parse_rules
from reshelf.rules.values import Text

router = new_router("rules")


class Said(Body):
    site: Text
    text: str


class RulesToWord(Body):
    site: Text
    rules: dict[str, Any] | None = None


@router.post("/rules/parse")
def parse_text(given: Said, service: ServiceDep) -> words.Understood:
    """The rules that a text asks for, how they read back, and the parts not understood."""
    return words.understand(service, given.site, given.text)


@router.post("/rules/wording")
def word_rules(given: RulesToWord, service: ServiceDep) -> words.Worded:
    """A sentence for each of these rules or, without `rules`, for the site's stored ones."""
    stored = given.rules is None
    rules = load(service, given.site).rules if stored else parse_rules(given.rules)
    return words.worded(service, given.site, rules)

"""The words that name an attribute, by its own name or by its role."""

from parsy import Parser

from reshelf.rules.grammar.combinators import (
    Stream,
    Unclear,
    from_lexicon,
    maybe,
    optional,
    phrase,
    rule,
    skipped,
    token,
    unless_next,
)
from reshelf.rules.grammar.lexicon import Attribute
from reshelf.rules.vocabulary import Role

_ROLE_NAMES = {"size": "length", "age": "date", "maker": "channel, author or other maker"}


def in_role(stream: Stream, role: Role) -> Attribute:
    if name := stream.site.role(role):
        return Attribute(name, stream.site.kinds[name])
    wanted = _ROLE_NAMES.get(role, role)
    if stream.site.all_sites:
        raise Unclear(f"Sites differ in what they call the {wanted}. Name the attribute.")
    raise Unclear(f"This site gives no {wanted}.")


def role_phrase(table: dict[str, Role]) -> Parser:
    return rule(phrase(table))(in_role)


@rule(token("quoted"))
def _quoted_attribute(stream: Stream, name: str) -> Attribute:
    return Attribute(name, None)


known_attribute = from_lexicon(lambda lexicon: lexicon.attributes)
attribute = known_attribute | _quoted_attribute
# What may stand before an attribute's name, and between the name and its test.
subject = (
    maybe("whose|where [the|its]|with [a|an|the]|(has|have|having) [a|an]|its|their") >> attribute
)
maybe_at = optional(phrase("at") << unless_next(phrase("least|most")))
copula = skipped(maybe("is|are|of|:|(must|should) be|has to be|that is") >> maybe_at)
this_page = (
    "this|this (one|ones|page|pages|item|items|video|videos|film|films|movie|book|game|product)|"
    "the (current|open) (one|page|item|video|film|movie|book|game|product)|"
    "(what|the one) im (watching|reading|viewing|looking at|on)"
)

"""Traits that name something: a value, a flag, a topic, the open page, or single items."""

from reshelf.rules.grammar.attributes import (
    attribute,
    copula,
    in_role,
    known_attribute,
    subject,
    this_page,
)
from reshelf.rules.grammar.combinators import (
    Stream,
    Unclear,
    closing,
    from_lexicon,
    longest,
    maybe,
    opening,
    optional,
    phrase,
    rule,
    skipped,
    token,
    unless_next,
    whether,
)
from reshelf.rules.grammar.lexicon import Attribute
from reshelf.rules.grammar.names import (
    Name,
    alike,
    free_name,
    known_name,
    listed,
    literal,
    literal_list,
    name_list,
    not_a_trait,
    noun,
    quoted,
    quoted_name,
    refuse_people,
    spelt,
)
from reshelf.rules.logic import Logic, Test, negated, test
from reshelf.rules.text import fold
from reshelf.rules.values import Scalar
from reshelf.rules.vocabulary import TEXT_KINDS


def _holder(names: list[Name], *first: str | None) -> str | None:
    """The attribute that is known to have all these values."""
    shared = [key for key in names[0].meanings if all(key in name.meanings for name in names)]
    if preferred := next((key for key in first if key in shared), None):
        return preferred
    if len(shared) > 1:
        choices = " or ".join(f"“{key} is {names[0].text}”" for key in shared)
        raise Unclear(f"Say which you mean: {choices}.")
    return shared[0] if shared else None


@rule(listed(known_name, alike))
def known_values(stream: Stream, names: list[Name]) -> Logic | None:
    name = _holder(names, "genres", stream.site.role("kind"))
    return test(name, "is", spelt(name, names)) if name else None


@rule(known_values, known_attribute | phrase({"rated": Attribute("certificate", "text")}))
def value_then_attribute(stream: Stream, found: Test, named: Attribute) -> Logic | None:
    """As in "the multiplayer tag" or "R rated"."""
    return found if named.name == found.attribute else None


_in_value = (
    phrase("in|rated|on|for|set in|spoken in")
    >> maybe("the")
    >> longest(known_values, value_then_attribute)
)
_by = phrase(
    {
        "from|made in": "from",
        "by|(directed|written|developed|made|uploaded|posted|created) by": "by",
    }
)


@rule(_by, maybe("the"), name_list)
def _made_by(stream: Stream, word: str, names: list[Name]) -> Logic | None:
    maker = stream.site.role("maker")
    name = _holder(names, maker)
    if name and (word == "from" or name == maker):
        return test(name, "is", spelt(name, names))
    maker = in_role(stream, "maker").name
    for each in names:
        text = str(each.text)
        if each.quoted or maker in each.meanings:
            continue
        if each.meanings:
            return None
        refuse_people(text)
        if word == "by" and (whole := stream.lexicon.full_name(maker, text)):
            each.meanings[maker] = whole
            continue
        # "From Japan" is no director, and "from good sources" is no channel.
        could_be_a_place = word == "from" and maker.startswith(("director", "author", "artist"))
        looks_like_a_name = not text.islower() or text[0] == "@" or "." in text
        if could_be_a_place or not looks_like_a_name:
            raise Unclear(f"No {maker} called {text} has been seen. If it is one, write “{text}”.")
    return test(maker, "is", spelt(maker, names))


_labelled_by = longest(
    (maybe("from|by|in|of") >> maybe("the") >> known_attribute << maybe("called|named")),
    subject << copula << maybe("=|one of|either"),
    phrase({"tagged [as|with]": Attribute("tags", "list")}),
)
_is_not = whether("not|isnt|is not|arent")


@rule(unless_next(noun), _labelled_by, _is_not, longest(literal_list, name_list))
def _attribute_is(stream: Stream, named: Attribute, no: bool, names: list[Name]) -> Logic | None:
    if named.kind and named.name == "tags" and "tags" not in stream.site.kinds:
        raise Unclear("This site gives no tags.")
    if named.kind not in (None, *TEXT_KINDS):
        return None
    of_others = any(name.meanings and named.name not in name.meanings for name in names)
    needs_quotes = named.kind is None or named.name == "title" or of_others
    if needs_quotes and not all(name.quoted for name in names):
        return None
    found = test(named.name, "is", spelt(named.name, names))
    return negated(found) if no else found


@rule(token("word"))
def _handle(stream: Stream, word: str) -> str | None:
    return word if word.startswith("@") else None


@rule(listed(_handle))
def handles(stream: Stream, words: list[str]) -> Logic:
    return test(in_role(stream, "maker").name, "is", words)


@rule(from_lexicon(lambda lexicon: lexicon.topics))
def _topic(stream: Stream, topic: str) -> Name:
    return Name(topic, {})


@rule(
    phrase("about|related to|relating to|to do with|on the (topic|subject) of|regarding|involving"),
    maybe("the"),
    longest(literal_list, listed(longest(quoted_name, _topic, not_a_trait >> free_name), alike)),
)
def _about(stream: Stream, names: list[Name]) -> Logic:
    return test("", "about", [name.text for name in names])


@rule(
    listed(unless_next(known_name) >> _topic) | _topic.map(lambda topic: [topic]), maybe("related")
)
def topics(stream: Stream, names: list[Name]) -> Logic:
    return test("", "about", [name.text for name in names])


@rule(from_lexicon(lambda lexicon: lexicon.flags))
def flag(stream: Stream, found: tuple[str, bool]) -> Logic:
    is_set = test(found[0], "is", True)
    return is_set if found[1] else negated(is_set)


@rule(phrase("marked [as]|labelled [as]|labeled [as]|flagged [as]"), attribute | token("word"))
def _marked(stream: Stream, named: Attribute | str) -> Logic:
    if isinstance(named, str):
        raise Unclear(f"Nothing on this site is marked “{named[:40]}”.")
    return test(named.name, "is", True) if named.name in stream.site.flags else test(named.name, "")


_with_flag = phrase("from|by|with [a|an]|on") >> flag
# "Different channels" differ from each other, not from this page's.
_plural_word = rule(token("word"))(lambda stream, word: word.endswith("s") or None)
_same = phrase({"[the] same|this|the current": True, "a different|another|other": False}) | (
    phrase({"different": False}) << unless_next(_plural_word)
)
_from = maybe("from|by|in|with|of|sharing|(has|have|having)")


@rule(_from, _same, attribute, optional(phrase("as|from|than|to") >> phrase(this_page)))
def _like_this(stream: Stream, same: bool, named: Attribute, explicit: bool) -> Logic | None:
    if named.name in ("title", "id", "url") and not explicit:
        return None
    return Test(named.name, "same", same, loose=not explicit)


@rule(_from, phrase("this|the current"), attribute, maybe("again"))
def _this_attribute(stream: Stream, named: Attribute) -> Logic | None:
    return (
        test(named.name, "same", True)
        if named.kind in TEXT_KINDS and named.name != "title"
        else None
    )


@rule(
    _from,
    phrase("the"),
    attribute,
    phrase("[that] (im|i am) [currently] (watching|reading|on|viewing|looking at)"),
)
def _open_attribute(stream: Stream, named: Attribute) -> Logic:
    return test(named.name, "same", True)


_id = phrase("id") >> literal.map(lambda name: name.text)


@rule(quoted)
def _titled(stream: Stream, title: str) -> str:
    if (id := stream.site.ids.get(fold(title))) is None:
        raise Unclear(f"No one item is known as “{title}”. Say “with “{title}” in the title”.")
    return id


@rule(phrase("the"), skipped(noun), listed((quoted >> opening >> _id << closing) | _id | _titled))
def _single_items(stream: Stream, ids: list[Scalar]) -> Logic:
    return test("id", "is", ids)


# The traits that follow a noun.
named = longest(
    _this_attribute,
    _like_this,
    _open_attribute,
    _single_items,
    _marked,
    _with_flag,
    _in_value,
    _made_by,
    _about,
    _attribute_is,
)

"""One whole wish: a quota, a preference or a setting, with the words that may surround it."""

from parsy import Parser, alt, peek

from reshelf.rules.grammar import dates, numbers, preferences, quotas
from reshelf.rules.grammar.combinators import (
    Stream,
    end,
    maybe,
    optional,
    phrase,
    rule,
    skipped,
    unless_next,
)
from reshelf.rules.grammar.descriptions import items
from reshelf.rules.grammar.settings import setting
from reshelf.rules.parse_result import Data, Wish

separator = phrase(",|;|.|!|?|and|but|also|plus|then|as well as|-|*")
_polite = phrase(
    "please|pls|ok|okay|just|(can|could|would|will) you|make sure [that|there is|there are]|"
    "(i|we) (want|need|would like|wanna) [to] [see|have|watch|read|get]|id like [to] [see|have]|"
    "[always] (show|give|get|find|recommend|suggest) [me|us]|"
    "[always] (include|add|throw in|mix in)|"
    "let me see|make [it]|there (should|must) be|try to|with|from now on"
)
_thanks = maybe("[,] (please|pls|plz|thanks|thank you)")
_unknowns = phrase("[,] [but] (allowing|allow|keep|keeping) (unknowns|unknown)|[,] if known")
_until = (maybe(",") >> dates.lapse).map(lambda day: {"until": day.isoformat()})
_afterthoughts = (_until | _unknowns.result({"unknown": "allow"})).many()
# After these words, the wish is not over: reading only its first half would change its meaning.
unfinished = maybe(",|;") >> phrase(
    "or|nor|unless|except|excluding|apart from|other than|until|if|when|while|which|that|"
    "but (only|not|allow|keep|just|if|when)|only (if|when|on|at|during)"
)
# "No horror no comedy" needs no comma.
_boundary = peek(end | separator | ((phrase("no|nothing|half") | numbers.percent) >> items))


def _finished(form: Parser) -> Parser:
    @rule(
        optional(_until << maybe(",")),
        form,
        _afterthoughts,
        _thanks,
        skipped(_boundary),
        unless_next(unfinished),
    )
    def finished(stream: Stream, first: Data | None, wish: Wish, later: list[Data]) -> Wish | None:
        keys = {key: value for each in [first or {}, *later] for key, value in each.items()}
        if not keys:
            return wish
        [(name, rules)] = wish.rules.items()
        if name != "quotas" and (name != "prefer" or "unknown" in keys):
            return None
        return wish._replace(rules={name: [each | keys for each in rules]})

    return finished


# The first form that reads a whole wish wins.
_FORMS = [
    setting.map(Wish),
    *quotas.forms,
    *preferences.forms,
    *quotas.rarer_forms,
    quotas.bare,
    preferences.bare,
]
_form = alt(*map(_finished, _FORMS))
# Up to three polite openings: "please can you show me ..."
wish = _form | (_polite >> (_form | (_polite >> (_form | (_polite >> _form)))))

"""Importing rules from a file: Reshelf's own, or a BlockTube backup."""

from contextlib import suppress

import orjson

from reshelf.app import rules
from reshelf.app.service import Service
from reshelf.errors import BadInput
from reshelf.rules import blocktube
from reshelf.rules.merging import updated
from reshelf.rules.parsing import data_in, rules_in


def import_file(
    service: Service, host: str, content: bytes, expected: rules.Expected
) -> tuple[rules.Saved, list[str] | None]:
    """A rules file replaces the site's rules. A BlockTube backup is added to them, and comes with
    a list of what could not be carried over."""
    data = _data(content)
    if not data:
        raise BadInput("the file holds no rules, so nothing was changed", "bad_rules")
    if not blocktube.is_backup(data):
        return rules.save(service, host, rules_in(content, "the file"), expected), None
    scraper = service.scrapers.for_site(host)
    if scraper is None or not {"channel", "duration"} <= scraper.attributes.keys():
        raise BadInput("this is a BlockTube backup: import it into YouTube's rules", "bad_rules")
    blocks, left_out = blocktube.convert(data)
    return rules.change(service, host, lambda own: updated(own, blocks), expected), left_out


def _data(content: bytes) -> object:
    # Years of blocking make a BlockTube backup larger than a rules file may be.
    with suppress(orjson.JSONDecodeError):
        return orjson.loads(content)
    return data_in(content, "the file")

"""What the reader is shown of a pack, before and after adding it."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime

from reshelf.app.service import Service
from reshelf.app.site_schema import declared_vocabulary, schema_of
from reshelf.engine.attributes.applicability import applicable
from reshelf.errors import BadInput
from reshelf.packs.installed import installed, is_outdated, stored_pack
from reshelf.packs.pack import Pack, PackRule
from reshelf.packs.reach import Reach, beyond, reach_of
from reshelf.rules import Rules
from reshelf.rules.wording import Wording
from reshelf.store.packs import Subscription
from reshelf.store.rules import ALL_SITES
from reshelf_scrapers import Scraper
from reshelf_scrapers.registry import bundled


@dataclass(frozen=True, slots=True)
class PackRuleInfo:
    """`note` says why the rule does not apply, if it does not."""

    id: str
    site: str
    text: str
    on: bool
    note: str | None


@dataclass(frozen=True, slots=True)
class PackScraperInfo:
    name: str
    hosts: list[str]
    note: str | None


@dataclass(frozen=True)
class PackPreview:
    """`sites` are those that the pack touches, with `*` for all. `digest` names this version."""

    name: str
    description: str
    source: str
    digest: str
    sites: list[str] = field(default_factory=list)
    reach: list[Reach] = field(default_factory=list)
    rules: list[PackRuleInfo] = field(default_factory=list)
    scrapers: list[PackScraperInfo] = field(default_factory=list)
    replaces: bool = False  # whether adding it would replace the reader's pack of this name


@dataclass(frozen=True, slots=True)
class WaitingUpdate:
    """An update that is not in use until the reader approves of what it `adds`."""

    digest: str
    adds: list[Reach]


@dataclass(frozen=True, kw_only=True)
class PackInfo(PackPreview):
    """`error` says why the last update failed. The version before it is still in use."""

    for_bundled: bool
    updated_at: datetime
    checked_at: datetime | None
    error: str | None
    waiting: WaitingUpdate | None


def preview_of(
    service: Service, pack: Pack, source: str, for_bundled: bool, off: Collection[str] = ()
) -> PackPreview:
    reach = reach_of(pack)
    return PackPreview(
        pack.name,
        pack.description,
        source,
        pack.digest,
        list(dict.fromkeys(each.site for each in reach)),
        reach,
        [rule for site in pack.sites_with_rules for rule in _rules(service, pack, site, off)],
        [
            PackScraperInfo(s.name, list(s.hosts), _scraper_note(service, s, for_bundled))
            for s in pack.scrapers
        ],
    )


def info_of(service: Service, row: Subscription) -> PackInfo:
    in_use = {version.digest: pack for version, pack in installed(service.store)}
    pack, error = None, row.error
    try:
        pack = in_use.get(row.digest) or stored_pack(row.name, row.content)
        shown = preview_of(service, pack, row.source, row.for_bundled, row.rules_off)
    except BadInput as fault:
        shown, error = PackPreview(row.name, "", row.source, row.digest), f"Not in use: {fault}"
    return PackInfo(
        **vars(shown),
        for_bundled=row.for_bundled,
        updated_at=datetime.fromtimestamp(row.updated_at, UTC),
        checked_at=datetime.fromtimestamp(row.checked_at, UTC) if row.checked_at else None,
        error=error,
        waiting=_waiting(row, pack),
    )


def _waiting(row: Subscription, current: Pack | None) -> WaitingUpdate | None:
    try:
        new = row.waiting and stored_pack(row.name, row.waiting)
    except BadInput:
        return None
    if not new:
        return None
    adds = beyond(new, current, row.for_bundled) if current else reach_of(new)
    return WaitingUpdate(new.digest, adds)


def _rules(service: Service, pack: Pack, host: str, off: Collection[str]) -> Iterator[PackRuleInfo]:
    store, scrapers = service.store, service.scrapers
    scraper, site = scrapers.for_site(host), scrapers.site_of(host) or host
    own = next((each for each in pack.scrapers if each.site_of(host)), None)
    vocabulary = declared_vocabulary(store, own or scraper, site, Rules())
    wording = Wording(vocabulary, brief=True)

    def note(rule: PackRule) -> str | None:
        if own and own is not scraper:  # its attributes may differ from those read today
            return None
        if scraper is None and host != ALL_SITES:
            return "No scraper reads this site."
        problems = applicable(rule.alone, schema_of(store, scrapers, site, rule.alone)).problems
        return f"Does not apply: {problems[0].text}" if problems else None

    for rule in pack.rules:
        if rule.site == host:
            [sentence] = wording.sentences(rule.alone)
            yield PackRuleInfo(rule.id, host, sentence.text, rule.id not in off, note(rule))


def _scraper_note(service: Service, scraper: Scraper, for_bundled: bool) -> str | None:
    def first_rival(others: Iterable[Scraper]) -> Scraper | None:
        for other in others:
            if other.name == scraper.name or any(map(other.site_of, scraper.hosts[:1])):
                return other
        return None

    first, old = first_rival(service.scrapers.all()), first_rival(bundled())
    if first and first.source not in ("bundled", scraper.source):
        return f"Not in use, since {first.source} comes first."
    if for_bundled and is_outdated(scraper):
        return "Not in use, since the bundled one is newer."
    return f"Takes the place of the bundled scraper “{old.name}”." if old else None

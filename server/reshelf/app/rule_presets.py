"""Switching presets on and off. Switching one off takes back only what it added."""

from dataclasses import dataclass

from reshelf.app import rules
from reshelf.app.service import Service
from reshelf.app.words import presets_of
from reshelf.errors import NotFound
from reshelf.rules import Rules, parse_rules
from reshelf.rules.merging import includes, reverted, updated
from reshelf.rules.presets import WordedPreset
from reshelf.store.rules import PresetUse


@dataclass(frozen=True, slots=True)
class PresetState:
    name: str
    description: str
    on: bool


def states(service: Service, site: str, own: Rules) -> list[PresetState]:
    uses = service.store.rules.preset_uses(site)
    return [
        PresetState(name, each.description, _use_in(own, each, uses.get(name)) is not None)
        for name, each in _offered(service, site).items()
    ]


def switch(service: Service, host: str, name: str, on: bool) -> rules.Saved:
    site = rules.site_of(service, host)
    if (offered := _offered(service, site).get(name)) is None:
        raise NotFound(f"{site} has no preset named {name[:200]!r}")
    preset = parse_rules(offered.rules)

    def edit(own: Rules) -> Rules:
        use = _use_in(own, offered, service.store.rules.preset_uses(site).get(name))
        if use is None:
            return updated(own, preset) if on else own
        return own if on else reverted(own, use.rules, use.before)

    return rules.change(service, site, edit, preset=(name, preset) if on else None)


def _offered(service: Service, site: str) -> dict[str, WordedPreset]:
    return {each.name: each for each in presets_of(service, site)}


def _use_in(own: Rules, offered: WordedPreset, last: PresetUse | None) -> PresetUse | None:
    """How the preset came to be in the reader's rules, or None if it is off."""
    # A preset that follows the site's medians stays on, with its old numbers, as they move.
    if last and includes(own, last.rules):
        return last
    preset = parse_rules(offered.rules)
    return PresetUse(preset, Rules()) if includes(own, preset) else None

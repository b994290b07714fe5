"""`reshelf packs`: rules and scrapers that others share."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from reshelf.cli.common import AsJson, open_service
from reshelf.cli.output import plain, print_json, print_table, say
from reshelf.errors import BadInput, NotFound

if TYPE_CHECKING:
    from reshelf.app.pack_info import PackInfo, PackPreview
    from reshelf.app.service import Service

app = typer.Typer(
    name="packs", help="Use rules and scrapers that others share.", no_args_is_help=True
)

Name = Annotated[str, typer.Argument(help="The pack's name.")]
RuleId = Annotated[str, typer.Argument(help="The rule's id, from `reshelf packs list NAME`.")]
_FOR_BUNDLED = "Take updates of the bundled scrapers from this pack."
_APPROVE = "Also accept updates that reach further than the version that you have."


@app.command("list")
def list_(
    name: Annotated[str, typer.Argument(help="A pack whose rules and scrapers to show.")] = "",
    as_json: AsJson = False,
) -> None:
    """Show your packs, or all that one of them does."""
    from reshelf.app import packs

    with open_service() as service:
        found = packs.list_all(service)
    if name and not (found := [each for each in found if each.name.lower() == name.lower()]):
        raise NotFound(f"there is no pack {name!r}")
    if as_json:
        print_json(found)
    elif name:
        print(plain("\n".join([*_described(found[0]), f"State: {_state(found[0])}"])))
    elif found:
        rows = ([p.name, _sites(p), _contents(p), p.source, _state(p)] for p in found)
        print_table(["name", "sites", "has", "from", "state"], rows)
    else:
        say("You have no packs. Add one with: reshelf packs add URL_OR_FILE")


@app.command()
def add(
    source: Annotated[str, typer.Argument(metavar="URL_OR_FILE")],
    for_bundled: Annotated[bool, typer.Option("--for-bundled", help=_FOR_BUNDLED)] = False,
) -> None:
    """Show what a pack does, and add it. One from an address is refreshed daily."""
    from reshelf.app import packs

    with open_service() as service:
        copy = service.run(packs.from_source(service, source))
        print(plain("\n".join(_described(packs.preview(service, copy, for_bundled)))))
        if _can_ask():
            typer.confirm("Add it?", abort=True)
        added = packs.add(service, copy, for_bundled)
    print(f"Added {added.name}: {_contents(added)}.")


@app.command()
def update(
    name: Annotated[str, typer.Argument(help="One pack, instead of all.")] = "",
    approve: Annotated[bool, typer.Option("--approve", help=_APPROVE)] = False,
) -> None:
    """Check for updates now. One that fails leaves the version that you have."""
    from reshelf.app import packs

    texts = {
        "updated": "updated.",
        "unchanged": "up to date.",
        "no_source": "it has no address or file to update from.",
    }
    with open_service() as service:
        updates = service.run(packs.update(service, name))
        for each in updates:
            if each.outcome == "failed":
                say(f"{each.pack.name}: kept the last good version: {each.pack.error}")
            elif each.outcome == "waiting":
                _offer(service, each.pack, approve)
            else:
                print(f"{each.pack.name}: {texts[each.outcome]}")
    if not updates:
        say("You have no packs.")
    if any(each.outcome == "failed" for each in updates):
        raise typer.Exit(1)


@app.command()
def remove(name: Name) -> None:
    """Stop using a pack. Your own rules and scrapers stay."""
    from reshelf.app import packs

    with open_service() as service:
        print(f"Removed {packs.remove(service, name)}.")


@app.command()
def off(name: Name, rule: RuleId) -> None:
    """Switch one of a pack's rules off."""
    _switch(name, rule, on=False)


@app.command()
def on(name: Name, rule: RuleId) -> None:
    """Switch one of a pack's rules on again."""
    _switch(name, rule, on=True)


@app.command()
def export(
    name: Name,
    rules: Annotated[list[str] | None, typer.Option(help="A site whose rules to take.")] = None,
    scraper: Annotated[list[str] | None, typer.Option(help="A scraper to take.")] = None,
) -> None:
    """Print your rules and scrapers as a pack. Both options may be repeated."""
    from reshelf.app import pack_export

    if not (rules or scraper):
        raise BadInput("say what to export, with --rules SITE or --scraper NAME")
    with open_service() as service:
        exported = pack_export.export(service, name, rules or [], scraper or [])
    for note in exported.notes:
        say(note)
    print(plain(exported.text) if sys.stdout.isatty() else exported.text, end="")


def _can_ask() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _switch(name: str, rule: str, on: bool) -> None:
    from reshelf.app import packs

    with open_service() as service:
        pack = packs.switch(service, name, rule, on)
    text = next(each.text for each in pack.rules if each.id == rule)
    print(plain(f"Switched {'on' if on else 'off'}: {text}."))


def _offer(service: "Service", pack: "PackInfo", approved: bool) -> None:
    from reshelf.app import packs

    assert pack.waiting
    lines = [f"  {_one_line(each.text)}" for each in pack.waiting.adds]
    print(plain("\n".join([f"{pack.name}: the update also does the following.", *lines])))
    if approved or (_can_ask() and typer.confirm("Accept it?")):
        packs.approve(service, pack.name, pack.waiting.digest)
        print(f"{pack.name}: updated.")
    else:
        print(
            f"{pack.name}: not updated. To accept it: reshelf packs update '{pack.name}' --approve"
        )


def _described(pack: "PackPreview") -> Iterator[str]:
    lines = [": ".join(filter(None, [pack.name, pack.description])), f"It touches: {_sites(pack)}"]
    for site in dict.fromkeys(rule.site for rule in pack.rules):
        lines.append(f"Rules for {_site(site)}:")
        for rule in (each for each in pack.rules if each.site == site):
            state = "" if rule.on else " (off)"
            lines.append(f"  {rule.id}  {rule.text}{state}. {rule.note or ''}")
    for scraper in pack.scrapers:
        lines.append(
            f"Scraper {scraper.name}, for {', '.join(scraper.hosts)}. {scraper.note or ''}"
        )
    if actions := [f"  {each.text}" for each in pack.reach if each.kind in ("address", "click")]:
        lines += ["What its scrapers do:", *actions]
    if pack.replaces:
        lines.append("It replaces your pack of this name.")
    return map(_one_line, lines)


def _one_line(text: str) -> str:
    """A pack's own text must not pass for a line of ours."""
    return text.replace("\n", " ").rstrip()


def _site(site: str) -> str:
    return "all sites" if site == "*" else site


def _sites(pack: "PackPreview") -> str:
    return ", ".join(map(_site, pack.sites))


def _contents(pack: "PackPreview") -> str:
    from reshelf.rules.plurals import counted

    counts = {"rule": len(pack.rules), "scraper": len(pack.scrapers)}
    text = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
    off = sum(not rule.on for rule in pack.rules)
    return f"{text}, {off} off" if off else text


def _state(pack: "PackInfo") -> str:
    if pack.waiting:
        return "an update waits for your approval: reshelf packs update"
    return pack.error or f"updated {pack.updated_at.astimezone():%Y-%m-%d}"

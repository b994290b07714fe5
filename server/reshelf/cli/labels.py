"""`reshelf labels`: the reader's own attributes."""

from pathlib import Path
from typing import Annotated

import typer

from reshelf.cli.common import AsJson, open_service
from reshelf.cli.output import csv_output, print_json, print_table, say
from reshelf.errors import NotFound

app = typer.Typer(name="labels", help="Label items, channels and domains.", no_args_is_help=True)

Key = Annotated[str, typer.Argument(help="An item's address, id or title, a domain, or a channel.")]
Name = Annotated[str, typer.Argument(help="The attribute that rules will name.")]
On = Annotated[str, typer.Option(help="What KEY is: id, domain, or an attribute such as channel.")]
Site = Annotated[str, typer.Option(help="Any of the site's hosts.")]


@app.command("set")
def set_(
    key: Key,
    name: Name,
    value: Annotated[str, typer.Argument(help="Text, a number, true or false.")] = "true",
    on: On = "id",
    site: Site = "",
) -> None:
    """Give an item, a channel or a domain a label."""
    from reshelf.app import labels

    with open_service() as service:
        label, _ = labels.put(service, site, on, key, name, labels.value_of(value))
    say(f"Set {label.name} for {label.on} {label.key} on {label.site or 'every site'}.")


@app.command()
def remove(key: Key, name: Name, on: On = "id", site: Site = "") -> None:
    """Take a label off."""
    from reshelf.app import labels

    with open_service() as service:
        if not labels.remove(service, site, on, key, name):
            raise NotFound(f"{key} has no label {name!r}")


@app.command("list")
def list_(site: Site = "", as_json: AsJson = False) -> None:
    """Show the labels."""
    from reshelf.app import labels

    with open_service() as service:
        found = labels.search(service, site)
    if as_json:
        print_json(found)
    elif found:
        rows = ([each.site, each.on, each.key, each.name, _as_typed(each.value)] for each in found)
        print_table(["site", "on", "key", "name", "value"], rows)
    else:
        say("No labels.")


def _as_typed(value: object) -> object:
    return str(value).lower() if isinstance(value, bool) else value


@app.command("import")
def import_(file: Annotated[Path, typer.Argument(help="CSV.")], site: Site = "") -> None:
    """Read labels from a table. --site serves for rows that name none."""
    from reshelf.app import labels
    from reshelf.labels.files import MAX_FILE_BYTES
    from reshelf.rules.plurals import counted
    from reshelf.tabular import read_table

    with open_service() as service:
        counts = labels.import_table(service, read_table(file, MAX_FILE_BYTES), site)
    print(f"Imported {counted(counts['labels'] - counts['kept'], 'label')}.")
    if counts["kept"]:
        print(f"Left out {counts['kept']:,} whose value you have since changed.")


@app.command()
def export() -> None:
    """Print the labels as CSV that imports again."""
    from reshelf.app import labels

    with open_service() as service, csv_output() as out:
        labels.export(service, out)


@app.command()
def model() -> None:
    """Download the small model that reads titles' meaning."""
    from reshelf.home import Home
    from reshelf.labels.embedder import REPOSITORY, download

    say(f"Downloading {REPOSITORY} from Hugging Face")
    print(download(Home().models))

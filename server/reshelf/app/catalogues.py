"""Listing, adding and removing catalogues."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from reshelf.app.service import Service
from reshelf.catalogues import films
from reshelf.catalogues.folder import Folder, Status
from reshelf.catalogues.installed import root_of
from reshelf.errors import BadInput, NotFound
from reshelf.labels.naming import site_named
from reshelf.tabular import Table, read_table

State = Literal["absent", "growing", "stopped", "ready"]


@dataclass(frozen=True, slots=True)
class CatalogueInfo:
    """It is in use as soon as it has `items`, in any state. `done` and `total` count bytes."""

    name: str
    state: State
    summary: str
    terms: list[str]
    sites: list[str]  # where it adds items
    lends_to: list[str]  # where it only gives attributes
    items: int
    parts: list[str]
    step: str | None
    done: int
    total: int
    error: str | None


def list_all(service: Service) -> list[CatalogueInfo]:
    names = [films.NAME, *(folder.name for folder in Folder.all(root_of(service.store)))]
    return [describe(service, name) for name in dict.fromkeys(names)]


def describe(service: Service, name: str) -> CatalogueInfo:
    folder = _folder(service, name)
    is_films = folder.name == films.NAME
    # Asked before the status is read, so that a build that has just ended is not "stopped".
    growing = (is_films and service.builder.is_running()) or folder.is_building()
    found = folder.status()
    status = found or Status()
    state: State = "growing" if growing else "ready" if status.finished else "stopped"
    naming = [
        (each.hosts[0], each.catalogue.link)
        for each in service.scrapers.all()
        if each.hosts and each.catalogue and each.catalogue.name == folder.name
    ]
    return CatalogueInfo(
        folder.name,
        state if found else "absent",
        f"{films.SUMMARY} {films.SIZE}" if is_films else "Your own table.",
        list(films.TERMS) if is_films else [],
        [*filter(None, [status.site]), *(site for site, link in naming if link)],
        [site for site, link in naming if not link],
        status.items,
        status.parts,
        status.step if growing else None,
        status.done,
        status.total,
        status.error,
    )


def add_films(service: Service, source: Path | None, on_step: films.Report) -> CatalogueInfo:
    """Returns when it is whole. The service uses each part as soon as it is saved."""
    from reshelf.catalogues.films.grow import grow

    grow(_folder(service, films.NAME), source, on_step)
    return describe(service, films.NAME)


def start_adding(service: Service, name: str) -> CatalogueInfo:
    """Starts, resumes or renews the download, in the background."""
    if name.lower() != films.NAME:
        raise NotFound(f"There is no catalogue {name!r} to download. There is: {films.NAME}.")
    service.builder.start(_folder(service, films.NAME))
    return describe(service, films.NAME)


def resume_download(service: Service) -> None:
    """Goes on with a download that the reader asked for, and that a break left unfinished."""
    folder = _folder(service, films.NAME)
    if (status := folder.status()) and status.downloading and not status.finished:
        service.builder.start(folder)


def add_path(
    service: Service, name: str, source: Path, host: str, ratings: Path | None
) -> CatalogueInfo:
    """`source` is a table, or a folder that holds one and perhaps its ratings."""
    from reshelf.catalogues.table import MAX_FILE_BYTES

    if source.is_dir():
        tables = sorted(
            path for path in source.iterdir() if path.suffix.lower() in (".csv", ".tsv")
        )
        rated = [path for path in tables if path.stem.lower() == "ratings"]
        if len(items := [path for path in tables if path not in rated]) != 1:
            raise BadInput(f"{source} must hold one table of items, and may hold ratings.csv.")
        source, ratings = items[0], ratings or next(iter(rated), None)
    return add_table(service, name, read_table(source, MAX_FILE_BYTES), host, ratings)


def add_table(
    service: Service, name: str, table: Table, host: str, ratings: Path | None = None
) -> CatalogueInfo:
    """Without `host`, the site is that of the first address, or the one whose scraper names it."""
    from reshelf.catalogues import table as reading
    from reshelf.catalogues.build import build

    folder = _folder(service, name)
    if folder.name == films.NAME:
        raise BadInput(f"Give your own table a name other than {films.NAME}.")
    reading.find_header(table)
    urls = table.columns(reading.URL)[0]
    named = describe(service, name)
    site = site_named(
        service.scrapers, host or next(filter(None, [*urls, *named.sites, *named.lends_to]), "")
    )
    if not site:
        raise BadInput("Say which site the table is for, or give it a column of addresses, `url`.")
    if (scraper := service.scrapers.for_site(site)) is None:
        raise NotFound(f"No scraper reads {site}. See `reshelf scrapers list`.", "no_scraper")
    records = reading.read_records(table, scraper, site)
    audiences = reading.read_audiences(ratings, records, scraper, site) if ratings else {}
    folder.install(build(records, audiences), site)
    return describe(service, name)


def remove(service: Service, name: str) -> None:
    folder = _folder(service, name)
    if not folder.path.exists():
        raise NotFound(f"The catalogue {folder.name} has not been added.")
    if folder.name == films.NAME:
        service.builder.stop()
    folder.remove()


def _folder(service: Service, name: str) -> Folder:
    return Folder(root_of(service.store), name.lower())

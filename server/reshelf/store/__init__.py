"""Everything stored, in one SQLite file."""

from pathlib import Path

from reshelf.store.clients import Clients
from reshelf.store.corrections import Corrections
from reshelf.store.database import Database
from reshelf.store.exposure import ExposureLog
from reshelf.store.feeds import FeedItems, FeedSwitches
from reshelf.store.history import History
from reshelf.store.labels import Labels
from reshelf.store.packs import StoredPacks
from reshelf.store.pages import Pages
from reshelf.store.rules import StoredRules
from reshelf.store.site_notes import SiteNotes


class Store:
    def __init__(self, file: Path | Database) -> None:
        self.db = file if isinstance(file, Database) else Database(file)
        self.pages = Pages(self.db)
        self.exposure = ExposureLog(self.db)
        self.feed_items = FeedItems(self.db, self.pages)
        self.feed_switches = FeedSwitches(self.db)
        self.notes = SiteNotes(self.db)
        self.history = History(self.db)
        self.labels = Labels(self.db)
        self.corrections = Corrections(self.db)
        self.rules = StoredRules(self.db)
        self.packs = StoredPacks(self.db)
        self.clients = Clients(self.db)

    def read_only(self) -> "Store":
        """The same data, but every write raises `ReadOnly`."""
        return Store(self.db.read_only_view())

"""Tables as people save them, and as spreadsheets can safely open them."""

from reshelf.tables.reader import Table, read_table
from reshelf.tables.text import as_text, write_csv

__all__ = ["Table", "as_text", "read_table", "write_csv"]

"""Tables as people save them, and as spreadsheets can safely open them."""

from reshelf.tabular.reader import Table, read_table
from reshelf.tabular.text import as_text, write_csv

__all__ = ["Table", "as_text", "read_table", "write_csv"]

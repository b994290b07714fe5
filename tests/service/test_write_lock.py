"""Two processes never write and checkpoint at once."""

import subprocess
import sys

from reshelf.store import database

TRY_TO_WRITE = """
import pathlib, sys
from reshelf.store import connection, database
connection.BUSY_SECONDS = 0
with database.Database(pathlib.Path(sys.argv[1])).write():
    pass
"""


def test_another_process_waits_until_a_commit_has_wholly_ended(tmp_path):
    db = database.Database(tmp_path / "reshelf.db")

    def other_process():
        command = [sys.executable, "-c", TRY_TO_WRITE, db.path]
        return subprocess.run(command, capture_output=True, text=True)

    with db.write() as connection:
        connection.commit()  # SQLite's own lock ends here, before its checkpoint
        assert "locked" in other_process().stderr
    assert other_process().returncode == 0

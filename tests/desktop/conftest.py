import os

import pytest

from tests.desktop.machine import WINDOWS, new_machine


@pytest.fixture
def machine(tmp_path, monkeypatch):
    if WINDOWS and "WINEPREFIX" not in os.environ:
        pytest.skip("the registry has no stand-in: scripts/test-wine runs these in a new one")
    # A name that a shell script and a batch file both have to quote.
    with new_machine(tmp_path / "Zoë's 100% home", monkeypatch) as made:
        yield made

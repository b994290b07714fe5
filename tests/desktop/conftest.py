import os

import pytest

from tests.desktop.machine import WINDOWS, new_machine


@pytest.fixture
def machine(tmp_path, monkeypatch):
    if WINDOWS and "WINEPREFIX" not in os.environ:
        pytest.skip("the registry has no stand-in: scripts/test-wine runs these in a new one")
    # A name that scripts have to quote. Wine's cmd, unlike Windows', drops a % from a path.
    name = "Zoë's home" if WINDOWS else "Zoë's 100% home"
    with new_machine(tmp_path / name, monkeypatch) as made:
        yield made

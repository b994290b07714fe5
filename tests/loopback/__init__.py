"""Importing this keeps the process, and every Python that it starts, to loopback.

Some routes and commands download things, and a fuzzer calls them.
"""

import os
from pathlib import Path

from tests.loopback import sitecustomize


def python_path(*folders):
    """A PYTHONPATH with these folders in front. One made in another way loses the guard."""
    return os.pathsep.join(filter(None, [*map(str, folders), os.environ.get("PYTHONPATH")]))


os.environ["PYTHONPATH"] = python_path(Path(sitecustomize.__file__).parent)
# A proxy on loopback would pass requests on to other hosts.
for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
    del os.environ[name]

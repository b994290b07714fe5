"""The service's background process, which downloads and builds `films`."""

import subprocess
import sys
import threading

from reshelf.catalogues.folder import Folder, Status


class Builder:
    """Building takes over a gigabyte for a minute, which a process gives back when it ends."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def start(self, folder: Folder) -> None:
        """Does nothing if this or another process is building it already."""
        with self._lock:
            if self.is_running() or folder.is_building():
                return
            begun = {"downloading": True, "finished": False, "error": None, "step": "Starting"}
            folder.note((folder.status() or Status()).model_copy(update=begun))
            # -P keeps files in the working directory from being imported.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "reshelf.catalogues.films.grow", folder.path.parent],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )

    def stop(self) -> None:
        """What was downloaded is kept, and the next start goes on from there."""
        with self._lock:
            if self._process:
                self._process.terminate()
                self._process.wait()

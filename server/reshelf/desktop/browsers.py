"""The browsers that Reshelf can set up, and where each looks for native-messaging hosts.

Sources: Chrome's and Edge's pages "Native messaging", MDN's "Native manifests", Chromium's
docs/user_data_dir.md and launch_context_win.cc, and Brave's brave_main_delegate.cc.
"""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from reshelf.app.extension import Family


@dataclass(frozen=True)
class Browser:
    name: str
    title: str
    family: Family
    extensions_page: str
    programs: tuple[str, ...]  # on Linux
    snap: str
    flatpak: str
    linux_data: str  # under ~/.config
    mac_app: str
    mac_data: str  # under ~/Library/Application Support
    windows_data: str  # under %LOCALAPPDATA%
    registry_vendor: str

    def data_folder(self, platform: str = sys.platform) -> Path:
        """Where the browser keeps its profiles."""
        if platform == "win32":
            local = os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local"
            return Path(local, self.windows_data)
        if platform == "darwin":
            return Path.home() / "Library/Application Support" / self.mac_data
        if self.family == "firefox":
            return Path.home() / ".mozilla/firefox"
        config = os.environ.get("CHROME_CONFIG_HOME") or os.environ.get("XDG_CONFIG_HOME")
        return Path(config or Path.home() / ".config", self.linux_data)

    def hosts_folder(self, platform: str = sys.platform) -> Path:
        """Where the browser looks for the user's hosts on Linux and macOS."""
        if self.family == "firefox":
            name = (
                "Mozilla/NativeMessagingHosts" if platform == "darwin" else "native-messaging-hosts"
            )
            return self.data_folder(platform).parent / name
        # On macOS, Brave reads Chrome's folder and not its own.
        owner = BROWSERS["chrome"] if (self.name, platform) == ("brave", "darwin") else self
        return owner.data_folder(platform) / "NativeMessagingHosts"

    @property
    def hosts_key(self) -> str:
        """Where it looks on Windows, under HKEY_CURRENT_USER."""
        return rf"Software\{self.registry_vendor}\NativeMessagingHosts"

    def is_installed(self) -> bool:
        """Whether it is there as an ordinary program; see `sandboxes` for the other kinds."""
        # Hosts make the data folder too, so look for what the browser itself puts there.
        markers = ("Local State", "Profiles", "profiles.ini")
        has_profile = any((self.data_folder() / name).exists() for name in markers)
        if sys.platform == "linux":
            # A profile may be left from before a move to Snap, whose wrapper has the usual name.
            found = has_profile or any(map(shutil.which, self.programs))
            return found and "Snap" not in self.sandboxes()
        folders = (Path("/Applications"), Path.home() / "Applications")
        has_app = sys.platform == "darwin" and any((f / self.mac_app).is_dir() for f in folders)
        return has_profile or has_app

    def sandboxes(self) -> dict[str, Path]:
        """Its Snap and Flatpak installations, each with a folder that it is allowed to read."""
        folders = {
            "Snap": (Path.home() / "snap" / self.snap, "common"),
            "Flatpak": (Path.home() / ".var/app" / self.flatpak, "data"),
        }
        found = {kind: root / part for kind, (root, part) in folders.items() if root.is_dir()}
        if Path("/snap/bin", self.snap).exists():  # installed, but never run
            found["Snap"] = Path(*folders["Snap"])
        return found if sys.platform == "linux" else {}


_ALL = (
    Browser(
        name="chrome",
        title="Chrome",
        family="chromium",
        extensions_page="chrome://extensions",
        programs=("google-chrome", "google-chrome-stable"),
        snap="google-chrome",
        flatpak="com.google.Chrome",
        linux_data="google-chrome",
        mac_app="Google Chrome.app",
        mac_data="Google/Chrome",
        windows_data="Google/Chrome/User Data",
        registry_vendor=r"Google\Chrome",
    ),
    Browser(
        name="chromium",
        title="Chromium",
        family="chromium",
        extensions_page="chrome://extensions",
        programs=("chromium", "chromium-browser"),
        snap="chromium",
        flatpak="org.chromium.Chromium",
        linux_data="chromium",
        mac_app="Chromium.app",
        mac_data="Chromium",
        windows_data="Chromium/User Data",
        registry_vendor="Chromium",
    ),
    Browser(
        name="brave",
        title="Brave",
        family="chromium",
        extensions_page="brave://extensions",
        programs=("brave-browser", "brave"),
        snap="brave",
        flatpak="com.brave.Browser",
        linux_data="BraveSoftware/Brave-Browser",
        mac_app="Brave Browser.app",
        mac_data="BraveSoftware/Brave-Browser",
        windows_data="BraveSoftware/Brave-Browser/User Data",
        registry_vendor=r"Google\Chrome",  # every browser built on Chromium reads Chrome's key
    ),
    Browser(
        name="edge",
        title="Edge",
        family="chromium",
        extensions_page="edge://extensions",
        programs=("microsoft-edge", "microsoft-edge-stable"),
        snap="microsoft-edge",
        flatpak="com.microsoft.Edge",
        linux_data="microsoft-edge",
        mac_app="Microsoft Edge.app",
        mac_data="Microsoft Edge",
        windows_data="Microsoft/Edge/User Data",
        registry_vendor=r"Microsoft\Edge",
    ),
    Browser(
        name="firefox",
        title="Firefox",
        family="firefox",
        extensions_page="about:debugging#/runtime/this-firefox",
        programs=("firefox", "firefox-esr"),
        snap="firefox",
        flatpak="org.mozilla.firefox",
        linux_data="",
        mac_app="Firefox.app",
        mac_data="Firefox",
        windows_data="Mozilla/Firefox",
        registry_vendor="Mozilla",
    ),
)
BROWSERS = {browser.name: browser for browser in _ALL}


def find_browsers() -> list[Browser]:
    return [each for each in BROWSERS.values() if each.is_installed() or each.sandboxes()]

"""The system's Firefox, which can reach loopback only."""

import os
import shutil
import tempfile
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver import ActionChains, Keys

from tests.browser.tab import PRELUDE, Tab, eventually

PREFERENCES = {
    "network.proxy.type": 0,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "extensions.webextOptionalPermissionPrompts": False,  # no test can click the question
    "fission.autostart": False,  # fewer processes to start
}


class FirefoxTab(Tab):
    def __init__(self, browser, handle):
        self._browser, self.handle = browser, handle

    def front(self):
        return self._browser.switch_to(self.handle)

    def run(self, expression):
        try:
            return self._element(expression)
        except WebDriverException as error:
            if "unloaded" not in str(error):
                raise

    def _element(self, expression):
        return self.front().execute_script(f"{PRELUDE} return {expression}")

    def go(self, url):
        self.front().get(url)

    def point(self, x, y):
        actions = ActionChains(self.front(), duration=0)
        actions.w3c_actions.pointer_action.move_to_location(int(x), int(y))
        actions.perform()

    def press(self, *keys):
        self.type("".join(getattr(Keys, key.upper()) for key in keys))

    def type(self, text):
        ActionChains(self.front()).send_keys(text).perform()

    def close(self):
        self.front().close()


class Firefox:
    name = "firefox"

    def __init__(self, driver, addon_id):
        self.driver, self._addon_id = driver, addon_id
        self._current = driver.current_window_handle

    @classmethod
    @contextmanager
    def start(cls, extension, user_folder=None):
        """Firefox finds native hosts in the user's folder, so it never gets the real one."""
        program = shutil.which("firefox-esr") or shutil.which("firefox")
        geckodriver = shutil.which("geckodriver")
        if not (program and geckodriver):
            pytest.skip("no Firefox, or no geckodriver on PATH")
        options = webdriver.FirefoxOptions()
        options.binary_location = program
        options.add_argument("-headless")
        for name, value in PREFERENCES.items():
            options.set_preference(name, value)
        scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        variables = {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1", "HOME": str(user_folder or scratch.name)}
        service = webdriver.FirefoxService(
            geckodriver,
            service_args=["--allow-system-access"],  # to open the extension's own pages
            env=os.environ | variables,
        )
        with scratch, webdriver.Firefox(options, service) as driver:
            driver.set_window_size(1280, 900)
            # From the folder, as a reader loads it; `install_addon` would send a zipped copy.
            added = driver.execute("INSTALL_ADDON", {"path": str(extension), "temporary": True})
            yield cls(driver, added["value"])

    def switch_to(self, handle):
        if handle != self._current:
            self.driver.switch_to.window(handle)
            self._current = handle
        return self.driver

    def open(self, url):
        self.switch_to(self.driver.window_handles[0]).switch_to.new_window("tab")
        self._current = self.driver.current_window_handle
        self.driver.get(url)
        return FirefoxTab(self, self._current)

    def tab_at(self, part):
        def find():
            handles = self.driver.window_handles
            return [handle for handle in handles if part in self.switch_to(handle).current_url]

        return FirefoxTab(self, eventually(find, f"a tab at {part}")[-1])

    def close_tabs_but(self, kept):
        for handle in self.driver.window_handles:
            if handle != kept.handle:
                self.switch_to(handle).close()

    def agree_to(self, extension_id, patterns):
        """A preference has done so already."""

    def allow_private_windows(self, extension_id):
        """This reloads the extension, which closes its pages."""
        self.open("about:blank")
        self._in_browser("""
            const { ExtensionPermissions } = ChromeUtils.importESModule(
                "resource://gre/modules/ExtensionPermissions.sys.mjs");
            const permissions = ["internal:privateBrowsingAllowed"];
            return ExtensionPermissions.add(id, { permissions, origins: [] })
                .then(() => AddonManager.getAddonByID(id)).then((addon) => addon.reload())
                .then(() => WebExtensionPolicy.getByID(id).readyPromise).then(() => null)""")

    @contextmanager
    def withholding_loopback(self, own_page):
        own_page.run("chrome.permissions.remove({ origins: ['http://127.0.0.1/*'] })")
        yield

    def extension_version(self):
        self.switch_to(self.driver.window_handles[0])
        return self._in_browser("return WebExtensionPolicy.getByID(id)?.extension?.version")

    def stop_worker(self):
        self._in_browser("return WebExtensionPolicy.getByID(id).extension.terminateBackground()")

    def _in_browser(self, script):
        """Runs a script in the browser's own window, with the add-on's `id`."""
        with self.driver.context("chrome"):
            return self.driver.execute_script(f"const [id] = arguments; {script}", self._addon_id)

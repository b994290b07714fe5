"""The system's Chromium, which can reach loopback only, and axe's accessibility checks."""

import os
import shutil
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import Error, sync_playwright

from tests.browser.tab import PATIENCE_SECONDS, PRELUDE, Tab, eventually

NODE_MODULES = Path(__file__).parents[2] / "node_modules"

# Otherwise Playwright is sent a copy of every page that the extension posts, which slows it.
os.environ["PLAYWRIGHT_DISABLE_SERVICE_WORKER_NETWORK"] = "1"

_drivers = []  # a thread can run only one Playwright


@contextmanager
def launch_chromium(extension=None, profile=None, **options):
    """A browser context, by default with a new profile. The options are Playwright's."""
    with ExitStack() as stack:
        if not _drivers:
            _drivers.append(stack.enter_context(sync_playwright()))
            stack.callback(_drivers.clear)
        chromium = _drivers[0].chromium
        program = shutil.which("chromium") or shutil.which(chromium.executable_path)
        if not program:
            pytest.skip("no Chromium")
        arguments = [
            "--no-proxy-server",
            "--host-resolver-rules=MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]
        if extension:
            arguments += [
                f"--disable-extensions-except={extension}",
                f"--load-extension={extension}",
            ]
        scratch = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        context = chromium.launch_persistent_context(
            profile or scratch, executable_path=program, headless=True, args=arguments, **options
        )
        stack.callback(context.close)
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        yield context


def serious_faults(page, within=None):
    """What axe finds serious or critical in the page, or in the part that a selector names."""
    axe = NODE_MODULES / "axe-core" / "axe.min.js"
    if not axe.exists():
        pytest.skip("axe-core is missing: run npm ci")
    page.evaluate(axe.read_text())
    report = page.evaluate("(part) => axe.run(part ?? document, {preload: false})", within)
    return [
        (fault["id"], node["target"], node["failureSummary"])
        for fault in report["violations"]
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"]
    ]


class ChromiumTab(Tab):
    def __init__(self, page):
        self.page = page

    def run(self, expression):
        try:
            return self.page.evaluate(f"async () => {{ {PRELUDE} return {expression} }}")
        except Error as error:
            if "context was destroyed" not in str(error):
                raise

    def _element(self, expression):
        return self.page.evaluate_handle(f"() => {{ {PRELUDE} return {expression} }}").as_element()

    def go(self, url):
        self.page.goto(url, wait_until="domcontentloaded")

    def serve(self, url, html):
        """Answers for a real address with a saved page, whose own scripts may not run."""
        policy = {"Content-Security-Policy": "script-src 'none'"}
        answer = {"body": html, "content_type": "text/html; charset=utf-8", "headers": policy}
        self.page.route(lambda asked: asked == url, lambda route: route.fulfill(**answer))

    def front(self):
        self.page.bring_to_front()

    def point(self, x, y):
        self.page.mouse.move(x, y)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, text):
        self.page.keyboard.type(text)

    def spoken(self):
        """All that a screen reader is told, what is closed to the page's scripts too."""
        session = self.page.context.new_cdp_session(self.page)
        nodes = session.send("Accessibility.getFullAXTree")["nodes"]
        session.detach()
        return "\n".join(node["name"].get("value", "") for node in nodes if "name" in node)

    def close(self):
        self.page.close()


class Chromium:
    name = "chromium"

    def __init__(self, context):
        self.context = context

    @classmethod
    @contextmanager
    def start(cls, extension, **options):
        with launch_chromium(extension, **options) as context:
            yield cls(context)

    def open(self, url):
        tab = ChromiumTab(self.context.new_page())
        tab.go(url)
        return tab

    def tab_at(self, part):
        """The tab whose address has this part, once there is one."""

        def find():
            return [page for page in self.context.pages if part in page.url]

        def pause(seconds):
            self.context.pages[0].wait_for_timeout(seconds * 1000)

        return ChromiumTab(eventually(find, f"a tab at {part}", pause)[-1])

    def close_tabs_but(self, kept):
        for page in self.context.pages:
            if page != kept.page:
                page.close()

    def manage(self, *calls):
        """Does what the reader can do at chrome://extensions."""
        tab = self.open("chrome://extensions")
        for call in calls:
            tab.run(f"chrome.developerPrivate.{call}")
        tab.close()

    def agree_to(self, extension_id, patterns):
        """Answers ahead of time the browser's own question, which no test can click."""
        self.manage(*(f"addHostPermission('{extension_id}', '{one}')" for one in patterns))

    def allow_private_windows(self, extension_id):
        """This reloads the extension, which closes its pages."""
        allowed = f"{{ extensionId: '{extension_id}', incognitoAccess: true }}"
        with self.context.expect_event("serviceworker"):
            self.manage(
                "updateProfileConfiguration({ inDeveloperMode: true })",
                f"updateExtensionConfiguration({allowed})",
            )

    @contextmanager
    def withholding_loopback(self, own_page):
        change = "updateExtensionConfiguration({{ extensionId: '{}', hostAccess: '{}' }})"
        extension_id = own_page.run("location.host")
        self.manage(change.format(extension_id, "ON_CLICK"))
        try:
            yield
        finally:
            self.manage(change.format(extension_id, "ON_ALL_SITES"))

    def extension_version(self):
        tab = self.open("chrome://extensions")
        extensions = tab.run("chrome.developerPrivate.getExtensionsInfo()")
        tab.close()
        return next((each["version"] for each in extensions if each["name"] == "Reshelf"), None)

    def stop_worker(self):
        session = self.context.new_cdp_session(self.context.pages[-1])
        session.send("ServiceWorker.enable")
        session.send("ServiceWorker.stopAllWorkers")
        session.detach()

"""The real service and the real extension in a real browser, paired as a reader pairs them."""

import asyncio
import json
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from reshelf.api.guard import Guard
from reshelf.app.extension import write_folder
from tests.live import live_service


class Hold:
    """Keeps back the service's answers to requests whose path starts so."""

    def __init__(self, path):
        self.path = path
        self.released = False

    def release(self):
        self.released = True


class Rig:
    """`calls` has the method and path of each request of the extension's to the service."""

    def __init__(self, home, stack):
        self.home = home
        self.calls = []
        self.holds = []
        self._running = stack.enter_context(ExitStack())
        self._start_service(0)

    def _start_service(self, port):
        self.live = self._running.enter_context(live_service(self.home, port))
        self.client = self.live.client

    @contextmanager
    def service_stopped(self):
        port = self.client.base_url.port
        self._running.close()
        try:
            yield
        finally:
            self._start_service(port)

    def hold(self, path):
        self.holds.append(Hold(path))
        return self.holds[-1]

    def pair(self):
        """Takes the first-run page through pairing, with the dashboard signed in beforehand."""
        self.welcome = self.browser.tab_at("welcome.html")
        self.welcome.element("named('Pair')")
        self.origin, self.extension_id = self.welcome.run("[location.origin, location.host]")
        code = self.live.service.store.clients.sign_in_code()
        dashboard = self.browser.open(f"{self.live.address}/static/index.html")
        dashboard.run("localStorage.clear()")
        dashboard.go(f"{self.live.address}/#code={code}")
        dashboard.wait("localStorage.length")
        dashboard.close()
        self.welcome.front()
        self.welcome.click("Pair")
        approval = self.browser.tab_at("/#pair")
        approval.wait_for_text(self.welcome.wait("one('.code')?.textContent"))
        approval.front()
        approval.click("Approve")
        self.welcome.wait("one('.sites li')?.textContent")
        self.browser.close_tabs_but(self.welcome)

    def switch_on(self, host):
        """Uses the switch that the first-run page has for the host's site."""
        hosts = self.live.service.scrapers.for_site(host).hosts
        patterns = [f"*://{one.split(':')[0]}/*" for one in hosts]
        self.browser.agree_to(self.extension_id, patterns)
        self.welcome.front()
        self.welcome.go(f"{self.origin}/pages/welcome.html")
        name = hosts[0].removeprefix("www.").removeprefix("*.")
        self.welcome.element(switch := f"named('{name}')?.control")
        if not self.welcome.run(f"{switch}.checked"):  # an earlier test may have left it on
            self.welcome.click(name)
        pattern = json.dumps(patterns[0])
        scripts = "chrome.scripting.getRegisteredContentScripts()"
        self.welcome.wait(f"{scripts}.then((all) => all[0]?.matches.includes({pattern}))")

    def allow_private_windows(self):
        self.browser.allow_private_windows(self.extension_id)
        self.welcome = self.browser.open(f"{self.origin}/pages/welcome.html")

    def popup(self, tab):
        """The popup for a tab, opened in a tab of its own so that a test can drive it."""
        url = json.dumps(tab.run("location.href"))
        find = f"chrome.tabs.query({{}}).then((tabs) => tabs.find((tab) => tab.url === {url}).id)"
        return self.browser.open(f"{self.origin}/pages/popup.html?tab={self.welcome.run(find)}")

    def set_rules(self, site, rules):
        self.client.put(f"/v1/rules/{site}", json=rules).raise_for_status()

    def get(self, path, **query):
        return self.client.get(path, params=query).raise_for_status().json()


@contextmanager
def paired_rig(home, browser_class, **options):
    guard = Guard.__call__

    async def watched(self, scope, receive, send):
        agent = dict(scope.get("headers", [])).get(b"user-agent", b"")
        if not agent.startswith(b"Mozilla") or (b"Firefox" in agent) != (name == "firefox"):
            return await guard(self, scope, receive, send)
        rig.calls.append((scope["method"], scope["path"]))
        holds = [hold for hold in rig.holds if hold.path and scope["path"].startswith(hold.path)]

        async def send_when_let(message):
            while not all(hold.released for hold in holds):
                await asyncio.sleep(0.02)
            await send(message)

        return await guard(self, scope, receive, send_when_let)

    name = browser_class.name
    with ExitStack() as stack, patch.object(Guard, "__call__", watched):
        rig = Rig(home, stack)
        extension = write_folder(rig.live.service.home, name)
        rig.browser = stack.enter_context(browser_class.start(extension, **options))
        rig.pair()
        yield rig

"""The dashboard as a reader works it: by the names of its controls."""

from dataclasses import dataclass

from playwright.sync_api import Page, expect

from reshelf.cli.serve import signed_in
from tests.browser.tab import PATIENCE_SECONDS
from tests.live import Live

expect.set_options(timeout=PATIENCE_SECONDS * 1000)

VIEWS = [
    "Compare",
    "Rules",
    "Labels",
    "History",
    "Exposure",
    "Map",
    "Sites",
    "Catalogues",
    "Packs",
    "Cache",
    "Settings",
]
COLOURED_PIXELS = """() => {
    const canvas = document.querySelector("canvas");
    const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((alpha, at) => at % 4 === 3 && alpha > 200).length;
}"""


@dataclass
class Dashboard:
    page: Page
    live: Live

    def sign_in(self, more=""):
        link = signed_in(self.live.service.store, self.live.address) + more
        self.page.goto(link)
        self.page.get_by_role("navigation").get_by_role("link").first.wait_for()
        return link

    def open(self, view):
        self.page.get_by_role("navigation").get_by_role("link", name=view).click()
        self.page.wait_for_selector("main:not([aria-busy])")

    def compare(self, url):
        self.open("Compare")
        self.page.get_by_label("Address of a page").fill(url)
        self.press("Compare")

    def panel(self, title):
        heading = self.page.get_by_role("heading", name=title, level=2)
        return self.page.locator("section").filter(has=heading)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def confirm(self, verb):
        self.page.get_by_role("dialog").get_by_role("button", name=verb).click()

    def shows(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def download(self, name):
        with self.page.expect_download() as started:
            self.press(name)
        return started.value.path().read_bytes()

    def upload(self, name, content, filename="file.csv"):
        with self.page.expect_file_chooser() as asked:
            self.press(name)
        asked.value.set_files({"name": filename, "mimeType": "text/plain", "buffer": content})

    def drop(self, text, filename):
        self.page.evaluate(
            """([text, name]) => {
                const dataTransfer = new DataTransfer();
                dataTransfer.items.add(new File([text], name));
                document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
            }""",
            [text, filename],
        )

    def stored(self, path, **query):
        return self.live.client.get(f"/v1/{path}", params=query).raise_for_status().json()

    def watch(self, *urls):
        """Puts pages in the cache and the history, as browsing does."""
        for url in urls:
            self.live.recommend(url)
            self.live.client.post("/v1/history", json={"url": url}).raise_for_status()

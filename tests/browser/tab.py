"""A browser tab, as far as Chromium's and Firefox's tests can share one."""

import json
import time

PATIENCE_SECONDS = 60

# Names that a test's JavaScript expressions can use.
PRELUDE = """
const ours = () => [...document.querySelectorAll("reshelf-shelf")].map((host) => host.shadowRoot);
const all = (selector) =>
  [document, ...ours()].flatMap((root) => [...root.querySelectorAll(selector)]);
const one = (selector) => all(selector)[0];
const shown = (selector) => all(selector).filter((element) => element.checkVisibility());
const named = (text) => shown("button, a, summary, label, input, select").findLast(
  (element) => (element.ariaLabel ?? element.textContent).trim().startsWith(text));
const isSeen = (element) =>
  element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
const inViewOrder = (elements) => elements.filter(isSeen)
  .map((element) => [element, element.getBoundingClientRect()])
  .sort(([, a], [, b]) => (Math.abs(a.top - b.top) > 5 ? a.top - b.top : a.left - b.left))
  .map(([element]) => element);
// The cards of a restocked shelf: the site's own, and ours.
const cards = () => inViewOrder([
  ...all("[data-reshelf-shelf=restocked] [data-reshelf=shown]"),
  ...ours().flatMap((root) => [...root.querySelectorAll(".card")])]);
const linkOf = (card) => (card.querySelector("a[href]") ?? card).href;
const links = () => cards().map(linkOf);
const feedLine = () => shown(".feeds .line")[0]?.textContent;
const line = () => one(".shelf .line")?.textContent;
"""


def eventually(probe, what="the condition", pause=time.sleep):
    """The probe's first true value."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        pause(0.03)
    return value


class Tab:
    """A subclass has `run`, `go`, `front`, `point`, `press`, `type`, `close` and `_element`."""

    def wait(self, expression):
        return eventually(lambda: self.run(expression), expression)

    def wait_for_text(self, text):
        self.wait(f"document.body?.innerText.includes({json.dumps(text)})")

    def element(self, expression):
        self.wait(f"Boolean({expression})")
        return self._element(expression)

    def click(self, name):
        """Clicks the last control whose name starts so."""

        def clicked():
            try:
                self.element(f"named({json.dumps(name)})").click()
            except Exception as error:
                # The control was drawn again after we found it, so nothing was clicked.
                if "not attached to the DOM" in str(error) or "is stale" in str(error):
                    return False
                raise
            return True

        eventually(clicked, f"a click on {name}")

    def use_tool(self, card, name):
        """Rests the pointer on one of the site's cards, and presses one of our buttons there."""
        self.element(card)
        self.run(f"{card}.scrollIntoView({{ block: 'center' }})")
        box = self.run(f"{card}.getBoundingClientRect().toJSON()")
        self.point(box["x"] + box["width"] / 3, box["y"] + box["height"] / 2)
        # The buttons stay on the previous card until the pointer has rested on this one.
        title = "shown('.tools')[0]?.ariaLabel.replace('Reshelf: ', '')"
        self.wait(f"{card}.textContent.includes({title})")
        tool = f"shown('.tools button').find((tool) => tool.textContent === '{name}')"
        self.element(tool).click()

    def links(self):
        return self.run("links()")

    def ids(self):
        return [link.split("?")[0].rstrip("/").rsplit("/", 1)[1] for link in self.links()]

    def settled(self):
        """The state line, once the search has ended and its last list is drawn."""
        self.wait("one('.shelf')?.ariaBusy === 'false'")
        time.sleep(0.1 if self.run("Boolean(named('Update'))") else 0)  # it may be about to go
        if self.run("Boolean(named('Update'))"):
            self.click("Update")
        return self.run("line()")

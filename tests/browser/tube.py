"""A mock of YouTube on loopback, read by the real scraper, and a watch for cards that flash."""

import json
from pathlib import Path

from tests.browser.sites import Films

BLOCKED = "Loud Takes"  # the channel of videos 2, 7, 12 and so on
BLOCK = {"quotas": [{"attribute": "channel", "is": [BLOCKED], "at_most": 0}]}
CARDS = (
    "yt-lockup-view-model, .ytp-videowall-still, .ytp-autonav-endscreen-link-container,"
    " ytd-playlist-panel-video-renderer"
)

# Notes each frame in which a card with some text can be seen, and for how long it has had the text.
WATCH = """<script nonce="watch">(() => {
  const [selector, text] = %s;
  const began = performance.now();
  let since = new WeakMap(), isLoading = true;
  addEventListener("load", () => setTimeout(() => (isLoading = false), 100));
  window.watchAfresh = () => { since = new WeakMap(); flashes.length = 0 };
  const matching = () => [...document.querySelectorAll(selector)].filter((card) => {
    const has = card.textContent.includes(text);
    if (!has) since.delete(card);
    else if (!since.has(card)) since.set(card, isLoading ? began : performance.now());
    return has });
  new MutationObserver(matching)
    .observe(document, { subtree: true, childList: true, characterData: true });
  Object.assign(window, { flashes: [], framesSeen: 0 });
  (function frame() {
    requestAnimationFrame(frame);
    for (const card of matching()) {
      framesSeen++;
      if (card.checkVisibility({ visibilityProperty: true, opacityProperty: true }))
        flashes.push([performance.now() - since.get(card), card.cloneNode().outerHTML]);
    }
  })();
})()</script>"""

_PAGE = """<!doctype html><html lang="en"><title>Tube</title><style>
  body { margin: 16px; font: 14px sans-serif }
  [hidden] { display: none !important }
  ytd-browse, ytd-search, ytd-rich-item-renderer, ytd-continuation-item-renderer,
  ytd-playlist-panel-video-renderer, yt-thumbnail-view-model { display: block }
  ytd-rich-grid-renderer #contents { display: flex; flex-wrap: wrap; gap: 24px 16px }
  ytd-rich-item-renderer { width: calc(25%% - 12px); height: 240px }
  ytd-continuation-item-renderer { width: 100%%; height: 40px }
  yt-lockup-view-model { display: block; color: #606060; font-size: 12px }
  yt-thumbnail-view-model { position: relative }
  badge-shape { position: absolute; right: 4px; bottom: 4px; background: #000; color: #fff }
  img { display: block; width: 100%%; aspect-ratio: 16 / 9; border-radius: 8px }
  h3 { margin: 4px 0; font-size: 14px }
  a { color: #111; text-decoration: none }
  ytd-watch-flexy { display: grid; grid-template-columns: 1fr 400px; gap: 24px }
  :is(#items, ytd-search) yt-lockup-view-model {
    display: flex; gap: 8px; height: 94px; margin-bottom: 8px }
  :is(#items, ytd-search) img { width: 168px }
  #movie_player { height: 440px; background: #000 }
  #movie_player a { display: block; color: #fff }
  #movie_player:not(.ended) .ytp-endscreen-content,
  #movie_player:not(.counting) .ytp-autonav-endscreen-countdown-overlay { display: none }
</style>%s<main>
<ytd-browse page-subtype="home" hidden>
  <ytd-rich-grid-renderer><div id="contents"></div></ytd-rich-grid-renderer></ytd-browse>
<ytd-search hidden><div id="contents"></div></ytd-search>
<ytd-watch-flexy hidden><div><div id="movie_player"><video></video>
  <div class="ytp-autonav-endscreen-countdown-overlay">
    <a class="ytp-autonav-endscreen-link-container"><div class="ytp-autonav-endscreen-upnext-title">
    </div><div class="ytp-autonav-endscreen-upnext-author"></div></a>
    <button class="ytp-autonav-endscreen-upnext-cancel-button">Cancel</button></div>
  <div class="ytp-endscreen-content"></div></div><h1 class="ytd-watch-metadata"></h1></div>
  <div id="related"><div id="queue"></div><ytd-watch-next-secondary-results-renderer>
  <div id="items"></div></ytd-watch-next-secondary-results-renderer></div>
</ytd-watch-flexy></main><script>tube = %s</script><script type="module">%s</script>"""
_THUMBNAIL = """<svg xmlns="http://www.w3.org/2000/svg" width="320" height="180">
<rect width="320" height="180" fill="#9ab"/></svg>"""


def watch_for(selector, text):
    return WATCH % json.dumps([selector, text])


def flashes(tab):
    """The frames that showed a watched card, but for those after a busy machine's verdict was so
    late that the card had to be shown without it."""
    assert tab.run("framesSeen") > 0
    return [(age, card) for age, card in tab.run("flashes") if age < 750]


def video(number):
    return f"/watch?v=v{number:010}"


class Tube(Films):
    def __init__(self, rig, scraper="youtube"):
        super().__init__(rig)
        self.write_scraper(f'extends = "{scraper}"\nname = "m{self.port}"\nhosts = ["{self.host}"]')
        self.answers["/thumbnail.svg"] = (200, {"Content-Type": "image/svg+xml"}, _THUMBNAIL)

    def open(self, path, rules=None, watched=True, **settings):
        script = Path(__file__).with_suffix(".js").read_text()
        watch = watch_for(CARDS, BLOCKED) if watched else ""
        return self.open_page(path, _PAGE % (watch, json.dumps(settings), script), rules)

    def open_page(self, path, html, rules=None, headers=None):
        if rules is not None:
            self._rig.set_rules(self.host, rules)
        self.answers[path] = (200, headers or {}, html)
        return self._rig.browser.open(f"http://{self.host}{path}")

// Shows a shelf's list: in place where the site's layout allows, and otherwise drawn over it.

import { div, fill, h } from "../shared/dom.js";
import { cardFor } from "./cards.js";
import { InPlaceShelf } from "./in-place.js";
import { mark, SHELF } from "./marks.js";
import { askWorker } from "./messages.js";
import { Mount } from "./mount.js";
import { Panel } from "./panel.js";
import { isOnScreen, refineOffScreen } from "./refinement.js";
import { shadowHost } from "./shadow.js";
import { ShelfLine } from "./shelf-line.js";
import { applyStyle, measure } from "./site-style.js";
import { errorStatus, shelfStatus } from "./status.js";
import { watchSiteStyle } from "./style-watcher.js";

/** @import { Shelf, ShelfItem } from "reshelf-api" */
/** @import { Feeds } from "./feeds.js" */
/** @import { SiteStyle } from "./site-style.js" */
/** @import { Status } from "./status.js" */

/** @typedef {{feeds: Feeds, retry: () => void, isUnchecked: () => boolean}} PageContext */

/** @param {Shelf | undefined} shelf */
const cardsKey = (shelf) => JSON.stringify([shelf?.active, shelf?.items.map(({ url }) => url)]);

export class View {
  #page;
  #cardSelector;
  #signal;
  #isWatchingStyle = false;
  #heading = h("h2", { dir: "auto" });
  #list = h("div", { className: "cards", role: "list" });
  #line = new ShelfLine({
    update: () => this.#draw(this.#latest),
    retry: () => this.#page.retry(),
    toggle: () => {
      this.#isOriginal = !this.#isOriginal;
      this.#draw(this.#latest);
    },
    allowUnknown: (shelf, quota) =>
      this.#panel.act(
        askWorker("allowUnknown", { shelf, quota }),
        "That rule now allows unknowns.",
      ),
  });
  #panel = new Panel({
    changed: () => this.#page.retry(),
    closed: () => this.#drawIfIdle(),
    returnFocus: () => this.#line.focus(),
  });
  #body = div(this.#line.notes, this.#list);
  #section = h(
    "section",
    { className: "shelf", ariaLabel: "Reshelf" },
    h("header", {}, this.#heading, this.#line.bar),
    this.#body,
    this.#panel.element,
  );
  #mount = new Mount(shadowHost("open", this.#section));
  #explain = (/** @type {ShelfItem} */ item, /** @type {HTMLElement} */ opener) =>
    this.#panel.open(item, opener);
  #inPlace = new InPlaceShelf(this.#explain);
  #isOriginal = false;
  #isCovering = false;
  #listKey = "";
  /** @type {{shelf: Element, cards: Element[]} | undefined} */
  #native;
  /** @type {SiteStyle | undefined} */
  #style;
  /** @type {Shelf | undefined} the service's latest list */
  #latest;
  /** @type {Shelf | undefined} the one on show, which may lag behind */
  #drawn;
  /** @type {Status | undefined} */
  #status;

  /**
   * @param {PageContext} page
   * @param {string} cardSelector
   * @param {AbortSignal} signal
   */
  constructor(page, cardSelector, signal) {
    this.#page = page;
    this.#cardSelector = cardSelector;
    this.#signal = signal;
    const catchUp = () => this.#drawn !== this.#latest && setTimeout(() => this.#drawIfIdle());
    for (const type of ["pointerout", "focusout", "scrollend"]) {
      addEventListener(type, catchUp, { capture: true, signal });
    }
    page.feeds.events.addEventListener("change", () => this.#render(), { signal });
    signal.addEventListener("abort", () => this.detach());
  }

  /**
   * @param {Element} shelf
   * @param {Element[]} cards
   */
  attach(shelf, cards) {
    if (this.#native?.shelf !== shelf) this.detach();
    this.#native = { shelf, cards };
    this.#render();
  }

  detach() {
    if (!this.#native) return;
    this.#inPlace.clear();
    mark(this.#native.shelf, SHELF, null);
    this.#page.feeds.followShelf("");
    this.#native = this.#style = undefined;
    this.#mount.remove();
  }

  /**
   * @param {Shelf} shelf
   * @param {boolean} asked whether the reader has just asked for this change
   */
  show(shelf, asked) {
    const isFirst = !this.#drawn;
    this.#latest = shelf;
    this.#status = shelfStatus(shelf, this.#page.isUnchecked());
    if (isFirst) this.#style = undefined; // the items help to find the cards' titles
    if (asked) this.#isOriginal = false;
    if (asked || isFirst) this.#draw(shelf);
    else this.#drawIfIdle();
  }

  /** @param {unknown} error */
  fail(error) {
    this.#latest = undefined;
    this.#status = errorStatus(error);
    this.#draw(undefined);
  }

  /** @returns {Status | undefined} */
  status() {
    if (!this.#mount.gaveUp) return this.#status;
    const note = "Blocks still apply to its own cards, but nothing can be added.";
    return { line: "This site keeps removing our shelf", notes: [note] };
  }

  couldImprove() {
    return Boolean(this.#status?.failed || this.#latest?.unmet.length);
  }

  /** Whether cards that the site adds to its shelf are shown, and judged as they come. */
  takesLaterCards() {
    const lists = this.#page.feeds.activeLists();
    return !this.#isCovering && lists.some(({ feed, head }) => head && feed.name);
  }

  /** Draws the latest list, or as much of it as moves no card that the reader is attending to. */
  async #drawIfIdle() {
    const [drawn, latest] = [this.#drawn, this.#latest];
    if (!latest || !drawn || drawn === latest) return;
    // In a page with no doctype, a bare `:hover` matches links only.
    const isInUse = [this.#body, this.#native?.shelf].some((part) =>
      part?.matches("*:is(:hover, :has(:focus-visible, [added]:focus-within))"),
    );
    if (this.#panel.isOpen()) return this.#drawBar();
    if (!drawn.refining || drawn.id !== latest.id || cardsKey(drawn) === cardsKey(latest)) {
      return isInUse ? this.#drawBar() : this.#draw(latest);
    }
    this.#drawBar();
    const refined = await refineOffScreen(drawn, latest, (url) => isOnScreen(this.#elementOf(url)));
    if (refined && drawn === this.#drawn && latest === this.#latest) this.#draw(refined);
  }

  /** @param {string} url */
  #elementOf(url) {
    if (!this.#isCovering) return this.#inPlace.elementOf(url);
    return this.#list.children[this.#drawn?.items.findIndex((item) => item.url === url) ?? -1];
  }

  /** @param {Shelf | undefined} shelf */
  #draw(shelf) {
    this.#drawn = shelf;
    if (this.#status) this.#line.drawNotes(this.#status, this.#latest);
    this.#drawBar();
    this.#render();
  }

  #isRestocked() {
    const shelf = this.#drawn;
    return Boolean(shelf?.active && (shelf.items.length || shelf.original.length));
  }

  #drawBar() {
    if (!this.#status) return;
    this.#section.ariaBusy = String(this.#latest?.complete === false);
    const [drawn, latest] = [this.#drawn, this.#latest];
    const hasNewNotes = latest?.complete && !drawn?.complete && this.#status.notes.length > 0;
    this.#line.drawBar(this.#status, {
      hasUpdate: cardsKey(drawn) !== cardsKey(latest) || Boolean(hasNewNotes),
      isRestocked: this.#isRestocked(),
      isOriginal: this.#isOriginal,
    });
  }

  /** Brings the page into line with the list that is on show. It is cheap if nothing has changed. */
  #render() {
    if (!this.#native || !this.#status) return;
    const { shelf: element } = this.#native;
    const isNew = !element.hasAttribute(SHELF);
    if (isNew) mark(element, SHELF, "");
    this.#page.feeds.followShelf(this.#isRestocked() ? this.#cardSelector : "");
    const style = (this.#style ??= this.#measure(this.#native));
    this.#mount.insert(element);
    if (isNew) this.#page.feeds.announce();

    const isMine = this.#isRestocked() && !this.#isOriginal && !this.#mount.gaveUp;
    const shelf = isMine ? this.#drawn : undefined;
    const { feeds } = this.#page;
    if (shelf && feeds.isOpening()) return;
    const result = shelf && this.#inPlace.show(shelf, feeds.shelfCards(), style, !feeds.trouble());
    if (result === "waiting") return;
    if (result !== "done") this.#inPlace.clear();
    const state = result === "done" ? "restocked" : this.#isOriginal ? "original" : "";
    mark(element, SHELF, state);
    this.#cover(result === "impossible" ? shelf : undefined, style);
  }

  /**
   * @param {Shelf | undefined} shelf to draw in place of the site's
   * @param {SiteStyle} style
   */
  #cover(shelf, { pictured }) {
    this.#isCovering = Boolean(shelf);
    this.#mount.cover(this.#isCovering);
    this.#section.classList.toggle("covering", this.#isCovering);
    const key = JSON.stringify([shelf?.items, pictured]);
    if (key === this.#listKey) return;
    this.#listKey = key;
    const cards = shelf?.items.map((item) => cardFor(item, shelf, pictured, this.#explain));
    fill(this.#list, ...(cards ?? []));
  }

  /** @param {{shelf: Element, cards: Element[]}} native */
  #measure({ shelf, cards }) {
    const state = shelf.getAttribute(SHELF);
    this.#mount.cover(false);
    mark(shelf, SHELF, "original");
    const style = measure(shelf, cards, this.#drawn?.original ?? []);
    this.#inPlace.measure(
      this.#page.feeds.shelfCards().filter((card) => card.item || card.needsVerdict),
    );
    mark(shelf, SHELF, state);
    this.#mount.cover(this.#isCovering);
    applyStyle(this.#section, style);
    this.#list.className = `cards ${style.classes}`;
    this.#heading.textContent = style.heading;
    if (!this.#isWatchingStyle) this.#watchStyle();
    return style;
  }

  #watchStyle() {
    this.#isWatchingStyle = true;
    const restyle = () => {
      this.#style = undefined;
      this.#render();
    };
    watchSiteStyle(restyle, () => Boolean(this.#style?.hasChanged()), this.#signal);
  }
}

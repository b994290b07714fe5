// The line for a page's feeds. It floats in a corner, as a line in a feed would move its cards.

import { button, div, fill, h, paragraph } from "../shared/dom.js";
import { mark, REVEAL, SHELF } from "./marks.js";
import { askWorker, tryWorker } from "./messages.js";
import { Panel } from "./panel.js";
import { privateText, shadowHost } from "./shadow.js";
import { matchPage } from "./site-style.js";
import { errorStatus } from "./status.js";

/** @import { FeedPlace } from "reshelf-api" */
/** @import { Feeds } from "./feeds.js" */
/** @import { SiteCard } from "./site-card.js" */
/** @import { Status } from "./status.js" */

const GAPS = "Some hidden cards leave a gap, so that the site does not keep loading more.";

export class FeedLine {
  #feeds;
  #text = h("span", { className: "line", role: "status" });
  #retry;
  #reveal = button("Show", () => this.#setRevealed(!this.#isRevealed));
  #more = button("Details", () => this.#setOpen(this.#details.hidden), { ariaExpanded: "false" });
  #details = h("div", { className: "notes", hidden: true });
  #line;
  #reasons = h("div", { className: "reasons" });
  #panel;
  #layer;
  #host;
  #isRevealed = false;
  #isPanelUsed = false;
  #drawnDetails = "";
  #revealing = new AbortController();
  /** @type {SiteCard[]} */
  #hidden = [];
  /** @type {Status | undefined} */
  status;

  /**
   * @param {Feeds} feeds
   * @param {() => void} refresh
   * @param {AbortSignal} signal
   */
  constructor(feeds, refresh, signal) {
    this.#feeds = feeds;
    this.#retry = button("Try again", refresh);
    this.#panel = new Panel({ changed: refresh, returnFocus: () => this.#more.focus() });
    const brand = h("span", { className: "brand" }, "Reshelf");
    const bar = h(
      "div",
      { className: "bar" },
      brand,
      this.#text,
      this.#retry,
      this.#reveal,
      this.#more,
    );
    this.#line = h("aside", { className: "feeds", ariaLabel: "Reshelf" }, this.#details, bar);
    this.#line.hidden = true;
    this.#layer = h(
      "div",
      { className: "layer", lang: "en" },
      this.#reasons,
      this.#line,
      this.#panel.element,
    );
    this.#host = shadowHost("open", this.#layer);
    this.#host.toggleAttribute("floating", true);
    feeds.events.addEventListener("change", () => this.#draw(), { signal });
    signal.addEventListener("abort", () => this.#revealing.abort());
  }

  /** The panel for the site's own cards. */
  panel() {
    this.#isPanelUsed = true;
    this.#attach();
    return this.#panel;
  }

  /** Goes back to how a newly opened page has it. */
  reset() {
    this.#setOpen(false);
    this.#setRevealed(false);
    if (this.#line.hidden) this.#host.remove();
  }

  #attach() {
    if (this.#host.isConnected && !this.#line.hidden) return;
    matchPage(this.#layer);
    if (!this.#host.isConnected) document.documentElement.append(this.#host);
  }

  #draw() {
    const lists = this.#feeds.activeLists().map((list) => ({ list, cards: list.cards() }));
    this.#hidden = lists.flatMap(({ cards }) => cards.filter((card) => card.isHidden));
    // The shelf's own line accounts for the cards that it has placed.
    const ours = lists.flatMap(({ list, cards }) =>
      list.feed.shelf && !list.head ? [] : cards.filter((card) => !card.placed),
    );
    const unchecked = ours.filter((card) => !card.isHidden && card.notes.length);
    const notes = new Set(unchecked.flatMap((card) => card.notes));
    if (ours.some(({ state }) => state === "gap")) notes.add(GAPS);

    const trouble = this.#feeds.trouble();
    const failure =
      trouble?.cards.some(({ node }) => !node.closest(`[${SHELF}]`)) && errorStatus(trouble.error);
    const parts = failure
      ? [`${failure.line}: rules not applied`]
      : [
          ours.some((card) => card.isHidden) && `${this.#hidden.length} hidden`,
          unchecked.length > 0 && `${unchecked.length} not checked`,
        ];
    const line = parts.filter(Boolean).join(", ");
    this.status = line ? { line, notes: failure ? failure.notes : [...notes] } : undefined;

    if (line) this.#attach();
    else if (!this.#isPanelUsed) this.#host.remove();
    if (this.#text.textContent !== line) this.#text.textContent = line;
    this.#line.hidden = !line;
    this.#retry.hidden = !failure;
    this.#reveal.hidden = !this.#hidden.length;
    const feeds = lists.filter(({ list, cards }) => cards.length && !list.feed.shelf);
    this.#drawDetails(feeds.map(({ list }) => list.feed));
    if (!line && this.#isRevealed) this.#setRevealed(false);
    if (this.#isRevealed) this.#drawReasons();
  }

  /** @param {FeedPlace[]} feeds */
  #drawDetails(feeds) {
    const notes = this.status?.notes ?? [];
    const contents = JSON.stringify([notes, feeds]);
    if (contents === this.#drawnDetails) return;
    this.#drawnDetails = contents;
    const switches = feeds.map(({ name, title }) =>
      button(`Switch off: ${title}`, () =>
        this.panel().act(askWorker("switchFeedOff", { name }), `Switched off: ${title}.`),
      ),
    );
    fill(
      this.#details,
      ...notes.map((note) => paragraph(privateText(note))),
      div(
        button("Rules", () => tryWorker("openPopup")),
        ...(chrome.extension.inIncognitoContext ? [] : switches),
      ),
    );
  }

  /** @param {boolean} open */
  #setOpen(open) {
    this.#details.hidden = !open;
    this.#more.ariaExpanded = String(open);
  }

  /** @param {boolean} revealed */
  #setRevealed(revealed) {
    this.#isRevealed = revealed;
    this.#reveal.textContent = revealed ? "Hide" : "Show";
    mark(document.documentElement, REVEAL, revealed ? "" : null);
    this.#revealing.abort();
    if (!revealed) return void fill(this.#reasons);
    const { signal } = (this.#revealing = new AbortController());
    for (const type of ["scroll", "resize", "transitionend"]) {
      addEventListener(type, () => this.#drawReasons(), { capture: true, passive: true, signal });
    }
    this.#drawReasons();
  }

  /** Labels each hidden card that is in view with its reason. */
  #drawReasons() {
    const labels = this.#hidden.flatMap(({ node, item }) => {
      const { left, top, bottom, width, height } = node.getBoundingClientRect();
      if (!item || !width || bottom < 0 || top > innerHeight) return [];
      const label = h("p", { className: "reason" }, privateText(item.why.text));
      const box = div(label);
      box.style.cssText = `left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px`;
      return box;
    });
    fill(this.#reasons, ...labels);
  }
}

// Block, Seen it and Why, on whichever of the site's own cards has the pointer or the focus.

import { button, h } from "../shared/dom.js";
import { titleOf } from "../shared/facts.js";
import { SHELF } from "./marks.js";
import { HOST_TAG } from "./page.js";
import { shadowHost } from "./shadow.js";
import { matchPage } from "./site-style.js";

/** @import { Feeds } from "./feeds.js" */
/** @import { Panel } from "./panel.js" */
/** @import { SiteCard } from "./site-card.js" */

const REST_MS = 120; // the pointer may only be passing
const INSET = 4;
const LOW_CARD = 70; // on a card lower than this, the top left corner has its title

export class CardTools {
  #feeds;
  #openPanel;
  #bar = h(
    "div",
    { className: "tools", role: "group", lang: "en", popover: "manual" },
    !chrome.extension.inIncognitoContext && button("Block", () => this.#use("block")),
    !chrome.extension.inIncognitoContext && button("Seen it", () => this.#use("seen")),
    button("Why", () => this.#use("why"), { ariaHasPopup: "dialog" }),
  );
  #host = shadowHost("open", this.#bar);
  /** @type {SiteCard | undefined} */
  #card;
  #timer = 0;

  /**
   * @param {Feeds} feeds
   * @param {() => Panel} openPanel
   * @param {AbortSignal} signal
   */
  constructor(feeds, openPanel, signal) {
    this.#feeds = feeds;
    this.#openPanel = openPanel;
    this.#host.toggleAttribute("floating", true);
    // The bar can be inside the card, whose link and handlers must not take its clicks.
    this.#bar.addEventListener("click", (event) => {
      event.preventDefault();
      event.stopPropagation();
    });
    const options = { capture: true, passive: true, signal };
    addEventListener("pointerover", (event) => this.#pointAt(event), options);
    addEventListener("focusin", ({ target }) => this.#focusOn(target), options);
    feeds.events.addEventListener("change", this.#follow, { signal });
    signal.addEventListener("abort", () => this.#hide());
  }

  /** @param {EventTarget | null} target */
  #cardAt(target) {
    for (let at = target instanceof Element ? target : null; at; at = at.parentElement) {
      const card = this.#feeds.cardOf(at);
      if (card?.item) return this.#isOffered(card) ? card : undefined;
    }
    return undefined;
  }

  /** @param {SiteCard} card */
  #isOffered({ list, node, item, verdict }) {
    const isRuled = item && list && this.#feeds.activeLists().includes(list);
    const isSeen = node.checkVisibility({ visibilityProperty: true });
    // In the original shelf, only on a blocked card, so that a wrong guess can be corrected.
    return isRuled && isSeen && (verdict?.hidden || !node.closest(`[${SHELF}="original"]`));
  }

  /** @param {PointerEvent} event */
  #pointAt({ target, clientX: x, clientY: y }) {
    clearTimeout(this.#timer);
    if (target === this.#host) return;
    this.#timer = setTimeout(() => {
      const card = this.#cardAt(target);
      // A site may lay a preview over the card.
      const box = this.#card?.node.getBoundingClientRect();
      const isOver = box && x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
      if (card && card !== this.#card) this.#show(card, document.documentElement);
      else if (!card && !isOver) this.#hide();
    }, REST_MS);
  }

  /** For the keyboard, the bar goes inside the card, so that Tab reaches it. @param {EventTarget | null} target */
  #focusOn(target) {
    if (!(target instanceof Element) || target.localName === HOST_TAG) return;
    const card = this.#cardAt(target);
    if (!card) return this.#hide();
    if (target.matches(":focus-visible")) this.#show(card, target.closest("td") ?? card.node);
  }

  /**
   * @param {SiteCard} card
   * @param {Element} parent
   */
  #show(card, parent) {
    this.#card = card;
    if (this.#host.parentElement !== parent) parent.append(this.#host);
    this.#bar.ariaLabel = card.item ? `Reshelf: ${titleOf(card.item)}` : "";
    matchPage(this.#bar);
    this.#bar.togglePopover(true);
    addEventListener("scroll", this.#follow, { capture: true, passive: true });
    this.#follow();
  }

  #follow = () => {
    if (!this.#card) return;
    if (!this.#isOffered(this.#card)) return this.#hide();
    const { left, right, top, width, height } = this.#card.node.getBoundingClientRect();
    const { style, offsetWidth } = this.#bar;
    const start = width < offsetWidth + 2 * INSET ? (left + right - offsetWidth) / 2 : left + INSET;
    style.left = `${height < LOW_CARD ? right - offsetWidth : start}px`;
    style.top = `${height < LOW_CARD ? top : top + INSET}px`;
  };

  #hide() {
    this.#card = undefined;
    this.#host.remove();
    removeEventListener("scroll", this.#follow, { capture: true });
  }

  /** @param {"block" | "seen" | "why"} tool */
  async #use(tool) {
    const [card, item] = [this.#card, this.#card?.item];
    if (!card || !item) return;
    const renewed = this.#feeds.renew(card);
    const panel = this.#openPanel();
    if (tool === "seen") return panel.markSeen(item, renewed);
    await renewed.catch(() => {}); // an action then fails too, and says why
    panel.open(item, this.#bar, tool === "block");
  }
}

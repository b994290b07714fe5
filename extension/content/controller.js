// Runs one page: finds the site's shelf, watches its cards, and requests a list when they change.

import { CodedError, codeOf } from "../shared/errors.js";
import { cardsIn, currentUrl, findShelf, linkOf } from "./page.js";
import { followShelf, previewShelf } from "./restock.js";
import { ThrottledObserver } from "./throttled-observer.js";
import { View } from "./view.js";

/** @import { PageLocation } from "../worker/site.js" */
/** @import { PageContext } from "./view.js" */

const EAGER_MS = 5_000; // a newly opened page is checked more often for this long
const MOST_REQUESTS = 8; // requests for one page, even if its cards keep changing
const FULL_SHELF = 10;
const MOST_RETRIES = 8;
const LONGEST_PAINT_MS = 100;
const RETRY_MS = 500;
const LOST_AFTER_MS = 3_000; // time for a loaded page's scripts to draw the shelf
const LOST =
  "This page seems to have related items, but the scraper does not find them, so your rules are " +
  "not applied to them. Under Rules, open This site and choose Point at the shelf again.";

/** The cards last read in this document. A site may leave them up after the address has changed. */
let lastRead = { url: "", address: "", links: /** @type {string[]} */ ([]) };

export class PageController {
  #located;
  #address;
  #view;
  #observer;
  #lifetime = new AbortController();
  #search = new AbortController();
  #began = performance.now();
  #requests = 0;
  #retries = 0;
  #needsRequest = true;
  #asked = false;
  /** @type {Set<string>} */
  #knownLinks = new Set();
  /** @type {Element | undefined} */
  #shelf;
  /** @type {{shelf: Element, cards: Element[]} | undefined} */
  #lost;
  #lostTimer = 0;

  /**
   * @param {PageLocation} located
   * @param {string} address
   * @param {PageContext} page
   */
  constructor(located, address, page) {
    const { signal } = this.#lifetime;
    this.#located = located;
    this.#address = address;
    this.#view = new View(page, located.card, signal);
    this.#observer = new ThrottledObserver(() => this.#check(), signal);
    document.addEventListener("readystatechange", () => this.#check(), { signal });
    this.#check();
  }

  /** @param {PageLocation} located */
  isAt(located) {
    return JSON.stringify(located) === JSON.stringify(this.#located);
  }

  /**
   * @param {string} address another address of the same item, or the same one
   * @param {{again?: boolean, asked?: boolean}} why `again` requests a new list, and `asked` says
   *   that the reader is waiting for it
   */
  resume(address, { asked = false, again = asked }) {
    this.#address = address;
    this.#needsRequest ||= again;
    this.#asked ||= asked;
    this.#check();
  }

  end() {
    this.#search.abort();
    this.#lifetime.abort();
  }

  status() {
    return this.#view.status();
  }

  couldImprove() {
    return this.#view.couldImprove();
  }

  #check() {
    // Data that a scraper needs may come last in the page.
    if (document.readyState === "loading" || currentUrl() !== this.#address) return;
    if (!this.#shelf?.isConnected || !this.#shelf.querySelector(this.#located.card)) {
      this.#shelf = findShelf(this.#located);
      if (this.#shelf || !this.#lost?.shelf.isConnected) this.#view.detach();
      if (!this.#lostTimer) this.#lostTimer = setTimeout(() => this.#reportIfLost(), LOST_AFTER_MS);
    }
    const shelf = this.#shelf;
    const cards = shelf ? cardsIn(shelf, this.#located) : [];
    const links = cards.map(linkOf);
    const eagerUntil = this.#began + EAGER_MS;
    if (!shelf || this.#isLeftOver(links)) {
      const all = { childList: true, subtree: true, attributeFilter: ["href"] };
      this.#shelf = undefined;
      const settle = lastRead.url ? 50 : 0;
      return this.#observer.watch([[document, all]], { settle, pause: 250, eagerUntil });
    }
    this.#needsRequest ||= this.#requests < MOST_REQUESTS && this.#isNewList(links);
    if (this.#needsRequest) this.#requestList(shelf, links);
    lastRead = { url: this.#located.url, address: this.#address, links };
    this.#view.attach(shelf, cards);
    this.#observer.watch(observerTargets(shelf), { settle: 150, pause: 500, eagerUntil });
  }

  /**
   * Cards added to the end of a full shelf are judged as they come, and need no new list.
   * @param {string[]} links
   */
  #isNewList(links) {
    const firstNew = links.findIndex((link) => !this.#knownLinks.has(link));
    return firstNew >= 0 && !(firstNew >= FULL_SHELF && this.#view.takesLaterCards());
  }

  async #reportIfLost() {
    const isMissing = () =>
      !this.#lifetime.signal.aborted && !this.#requests && !findShelf(this.#located);
    if (!isMissing()) return;
    const { findLostShelf } = await import("./lost-shelf.js");
    const lost = await findLostShelf(this.#located);
    if (!lost || !isMissing()) return;
    this.#lost = lost;
    this.#view.attach(lost.shelf, lost.cards);
    this.#view.fail(new CodedError("no_shelf", LOST));
  }

  /**
   * Whether these are still the previous item's cards.
   * @param {string[]} links
   */
  #isLeftOver(links) {
    const shared = links.slice(0, lastRead.links.length);
    return (
      this.#located.id !== null &&
      lastRead.url !== this.#located.url &&
      lastRead.address !== this.#address &&
      shared.length > 0 &&
      shared.every((link, index) => link === lastRead.links[index])
    );
  }

  /**
   * @param {Element} widget
   * @param {string[]} links
   */
  async #requestList(widget, links) {
    let asked = this.#asked;
    this.#needsRequest = this.#asked = false;
    this.#requests++;
    for (const link of links) this.#knownLinks.add(link);
    this.#search.abort();
    const { signal } = (this.#search = new AbortController());
    const { failure } = this.#located;
    if (failure) return this.#view.fail(new CodedError(failure.code, failure.message));
    if (!this.#view.status()) await this.#showPreview(widget, signal);
    if (signal.aborted) return;
    // If the address has changed meanwhile, `resume` will bring the new one and request again.
    this.#needsRequest = currentUrl() !== this.#address;
    if (this.#needsRequest) return;
    try {
      for await (const shelf of followShelf(this.#address, signal)) {
        this.#view.show(shelf, asked);
        asked = false;
      }
    } catch (error) {
      if (signal.aborted) return;
      if (codeOf(error) !== "wrong_item" || ++this.#retries > MOST_RETRIES) {
        return this.#view.fail(error);
      }
      // The site is still rendering the next item, so try again shortly.
      lastRead.links = [];
      this.#requests--;
      setTimeout(() => signal.aborted || this.resume(this.#address, { again: true }), RETRY_MS);
    }
  }

  /**
   * @param {Element} widget
   * @param {AbortSignal} signal
   */
  async #showPreview(widget, signal) {
    const preview = await previewShelf(this.#address, widget);
    if (!preview || signal.aborted) return;
    this.#view.show(preview, false);
    // Let the preview paint before serializing the page. The timeout is for hidden tabs.
    await new Promise((resolve) => {
      requestAnimationFrame(() => setTimeout(resolve));
      setTimeout(resolve, LONGEST_PAINT_MS);
    });
  }
}

/**
 * What to observe to notice a shelf changing or being removed: its subtree and its ancestors.
 * @param {Element} shelf
 */
function observerTargets(shelf) {
  /** @type {[Node, MutationObserverInit][]} */
  const targets = [[shelf, { childList: true, subtree: true, attributeFilter: ["href"] }]];
  for (let node = shelf.parentNode; node; node = node.parentNode) {
    targets.push([node, { childList: true }]);
  }
  return targets;
}

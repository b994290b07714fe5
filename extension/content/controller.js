// One stay on one page: finds the site's shelf, notices when its cards change, and has it restocked.

import { mention } from "./messages.js";
import { codeOf, Failure } from "../shared/errors.js";
import { cardsIn, findShelf, here, linkOf } from "./page.js";
import { followShelf, sketchShelf } from "./restock.js";
import { View } from "./view.js";
import { Watcher } from "./throttled-observer.js";

/** @import { Place } from "../worker/site.js" */

const EAGER_MS = 5_000; // a page that is still being built is looked at more often
const MOST_READINGS = 8; // of one page, however its cards keep changing
const MOST_RETRIES = 8;
const LONGEST_PAINT_MS = 100;
const RETRY_MS = 500;

/** The cards last read in this document. A site may leave them up after the address has changed. */
let lastRead = { url: "", address: "", links: /** @type {string[]} */ ([]) };

export class Visit {
  #place;
  #address;
  #view;
  #watcher;
  #stay = new AbortController();
  #search = new AbortController();
  #began = performance.now();
  #readings = 0;
  #retries = 0;
  #due = true;
  #asked = false;
  /** @type {Set<string>} */
  #known = new Set();
  /** @type {Element | undefined} */
  #shelf;

  /**
   * @param {Place} place
   * @param {string} address
   * @param {{retry: () => void, isUnchecked: () => boolean}} page
   */
  constructor(place, address, page) {
    const { signal } = this.#stay;
    this.#place = place;
    this.#address = address;
    this.#view = new View(page, signal);
    this.#watcher = new Watcher(() => this.#look(), signal);
    if (place.id !== null) mention("reportVisit", { url: address });
    document.addEventListener("readystatechange", () => this.#look(), { signal });
    this.#look();
  }

  /** @param {Place} place */
  isAt(place) {
    return JSON.stringify(place) === JSON.stringify(this.#place);
  }

  /**
   * @param {string} address another address of the same item, or the same one
   * @param {boolean} again
   */
  resume(address, again) {
    this.#address = address;
    this.#due ||= again;
    this.#asked ||= again;
    this.#look();
  }

  end() {
    this.#search.abort();
    this.#stay.abort();
  }

  status() {
    return this.#view.status();
  }

  couldImprove() {
    return this.#view.couldImprove();
  }

  #look() {
    // Data that a scraper needs may come last in the page.
    if (document.readyState === "loading" || here() !== this.#address) return;
    if (!this.#shelf?.isConnected || !this.#shelf.querySelector(this.#place.card)) {
      this.#view.detach();
      this.#shelf = findShelf(this.#place);
    }
    const shelf = this.#shelf;
    const cards = shelf ? cardsIn(shelf, this.#place) : [];
    const links = cards.map(linkOf);
    const eagerUntil = this.#began + EAGER_MS;
    if (!shelf || this.#isLeftOver(links)) {
      const all = { childList: true, subtree: true, attributeFilter: ["href"] };
      this.#shelf = undefined;
      const settle = lastRead.url ? 50 : 0;
      return this.#watcher.watch([[document, all]], { settle, pause: 250, eagerUntil });
    }
    this.#due ||= this.#readings < MOST_READINGS && links.some((link) => !this.#known.has(link));
    if (this.#due) this.#read(shelf, links);
    lastRead = { url: this.#place.url, address: this.#address, links };
    this.#view.attach(shelf, cards);
    this.#watcher.watch(surroundings(shelf), { settle: 150, pause: 500, eagerUntil });
  }

  /** @param {string[]} links */
  #isLeftOver(links) {
    const shared = links.slice(0, lastRead.links.length);
    return (
      this.#place.id !== null &&
      lastRead.url !== this.#place.url &&
      lastRead.address !== this.#address &&
      shared.length > 0 &&
      shared.every((link, index) => link === lastRead.links[index])
    );
  }

  /**
   * @param {Element} widget
   * @param {string[]} links
   */
  async #read(widget, links) {
    let asked = this.#asked;
    this.#due = this.#asked = false;
    this.#readings++;
    for (const link of links) this.#known.add(link);
    this.#search.abort();
    const { signal } = (this.#search = new AbortController());
    const { trouble } = this.#place;
    if (trouble) return this.#view.fail(new Failure(trouble.code, trouble.message));
    if (!this.#view.status()) await this.#sketch(widget, signal);
    if (signal.aborted) return;
    this.#due = here() !== this.#address; // then it waits until `resume` says where we are
    if (this.#due) return;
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
      // The site is half way from one item to the next.
      lastRead.links = [];
      this.#readings--;
      setTimeout(() => signal.aborted || this.resume(this.#address, true), RETRY_MS);
    }
  }

  /**
   * @param {Element} widget
   * @param {AbortSignal} signal
   */
  async #sketch(widget, signal) {
    const sketch = await sketchShelf(this.#address, widget);
    if (!sketch || signal.aborted) return;
    this.#view.show(sketch, false);
    // Let it be painted before the page is written out. A hidden tab paints nothing.
    await new Promise((resolve) => {
      requestAnimationFrame(() => setTimeout(resolve));
      setTimeout(resolve, LONGEST_PAINT_MS);
    });
  }
}

/**
 * What to observe in order to see a shelf change or go: its inside, and its ancestors' children.
 * @param {Element} shelf
 */
function surroundings(shelf) {
  /** @type {[Node, MutationObserverInit][]} */
  const targets = [[shelf, { childList: true, subtree: true, attributeFilter: ["href"] }]];
  for (let node = shelf.parentNode; node; node = node.parentNode) {
    targets.push([node, { childList: true }]);
  }
  return targets;
}

// Inserts our element just before the site's shelf, which it can hide with CSS. The site's nodes
// are never moved or deleted, so its shelf reappears as soon as our element is removed.

import { COVERED, mark } from "./marks.js";

const PLACEMENT = ["grid-area", "flex", "order", "float", "clear", "max-width", "align-self"];
const MOST_EVICTIONS = 3; // if the site removes us more often within EVICTION_MS, we give up
const EVICTION_MS = 10_000;

/**
 * The element to replace: the shelf, or a carousel's viewport around it that would clip ours.
 * @param {Element} shelf
 */
function widgetOf(shelf) {
  let widget = shelf;
  for (let at = shelf.parentElement; at?.childElementCount === 1; at = at.parentElement) {
    if (at === document.body) break;
    if (getComputedStyle(at).overflow !== "visible") widget = at;
  }
  return widget;
}

/** Counts the times that the site has removed an element of ours, so that we do not fight it. */
export class Evictions {
  /** @type {number[]} */
  #times = [];
  areTooMany = false;

  note() {
    const now = performance.now();
    this.#times = [...this.#times.filter((time) => now - time < EVICTION_MS), now];
    this.areTooMany ||= this.#times.length > MOST_EVICTIONS;
  }
}

export class Mount {
  #host;
  /** @type {Element | undefined} */
  #widget;
  #evictions = new Evictions();

  /** @param {HTMLElement} host */
  constructor(host) {
    this.#host = host;
  }

  get gaveUp() {
    return this.#evictions.areTooMany;
  }

  /** @param {Element} shelf */
  insert(shelf) {
    if (this.gaveUp || this.#host.nextElementSibling?.contains(shelf)) return;
    if (this.#widget && !this.#host.isConnected) this.#evictions.note();
    this.remove();
    if (this.gaveUp) return;
    const widget = (this.#widget = widgetOf(shelf));
    const style = getComputedStyle(widget);
    for (const name of PLACEMENT) this.#host.style.setProperty(name, style.getPropertyValue(name));
    if (style.float !== "none") this.#host.style.width = style.width;
    mark(widget, COVERED, "");
    widget.before(this.#host);
  }

  /** @param {boolean} covering */
  cover(covering) {
    this.#host.toggleAttribute("covering", covering);
  }

  remove() {
    this.#widget?.removeAttribute(COVERED);
    this.#widget = undefined;
    this.#host.remove();
  }
}

// Our element's place in the page: just before the site's shelf, which a style then hides. No node
// of the site's is moved or deleted, and its shelf is back the moment that our element goes.

import { HOST_TAG } from "./page.js";
import { styleSheet } from "./shadow.js";

const MARK = "data-reshelf-original";
const COVER = `${HOST_TAG}[covering] ~ [${MARK}] { display: none !important }`;
const PLACEMENT = ["grid-area", "flex", "order", "float", "clear", "max-width", "align-self"];
const MOST_EVICTIONS = 3; // within EVICTION_MS; then the site has its way
const EVICTION_MS = 10_000;

/**
 * The shelf, or the carousel's window around it, which would clip ours.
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

export class Seat {
  #host;
  #style = styleSheet(COVER);
  /** @type {Element | undefined} */
  #widget;
  /** @type {number[]} */
  #evictions = [];
  lost = false;

  /** @param {HTMLElement} host */
  constructor(host) {
    this.#host = host;
  }

  /** @param {Element} shelf */
  take(shelf) {
    if (this.lost || this.#host.nextElementSibling?.contains(shelf)) return;
    if (this.#widget && !this.#host.isConnected) {
      const now = performance.now();
      this.#evictions = [...this.#evictions.filter((time) => now - time < EVICTION_MS), now];
      this.lost = this.#evictions.length > MOST_EVICTIONS;
    }
    this.leave();
    if (this.lost) return;
    const widget = (this.#widget = widgetOf(shelf));
    const style = getComputedStyle(widget);
    for (const name of PLACEMENT) this.#host.style.setProperty(name, style.getPropertyValue(name));
    if (style.float !== "none") this.#host.style.width = style.width;
    widget.setAttribute(MARK, "");
    document.documentElement.append(this.#style);
    widget.before(this.#host);
  }

  /** @param {boolean} covering */
  cover(covering) {
    this.#host.toggleAttribute("covering", covering);
  }

  leave() {
    this.#widget?.removeAttribute(MARK);
    this.#widget = undefined;
    this.#host.remove();
    this.#style.remove();
  }
}

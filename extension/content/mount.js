// Inserts our element just before the site's shelf, and hides that with CSS. The site's nodes are
// never moved or deleted, so its shelf reappears as soon as our element is removed.

import { HOST_TAG } from "./page.js";
import { styleSheet } from "./shadow.js";

const MARK = "data-reshelf-original";
const COVER = `${HOST_TAG}[covering] ~ [${MARK}] { display: none !important }`;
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

export class Mount {
  #host;
  #style = styleSheet(COVER);
  /** @type {Element | undefined} */
  #widget;
  /** @type {number[]} */
  #evictions = [];
  gaveUp = false;

  /** @param {HTMLElement} host */
  constructor(host) {
    this.#host = host;
  }

  /** @param {Element} shelf */
  insert(shelf) {
    if (this.gaveUp || this.#host.nextElementSibling?.contains(shelf)) return;
    if (this.#widget && !this.#host.isConnected) {
      const now = performance.now();
      this.#evictions = [...this.#evictions.filter((time) => now - time < EVICTION_MS), now];
      this.gaveUp = this.#evictions.length > MOST_EVICTIONS;
    }
    this.remove();
    if (this.gaveUp) return;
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

  remove() {
    this.#widget?.removeAttribute(MARK);
    this.#widget = undefined;
    this.#host.remove();
    this.#style.remove();
  }
}

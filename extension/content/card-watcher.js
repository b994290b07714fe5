import { STATE } from "./marks.js";

/**
 * Reports the elements that match a selector, as they arrive or change, before they are painted.
 * It looks only at what changed, so its cost does not grow with the page.
 */
export class CardWatcher {
  #observer = new MutationObserver((records) => this.#read(records));
  #selector = "";
  #report;

  /**
   * @param {(elements: Iterable<Element>, arrived: Set<Element>) => void} report
   * @param {AbortSignal} signal
   */
  constructor(report, signal) {
    this.#report = report;
    // An element can also come to match through a change of class. The veil then starts on it.
    const veiled = (/** @type {AnimationEvent} */ { animationName, target }) => {
      if (animationName !== "reshelf-veil" || !(target instanceof Element)) return;
      const isUnmarkedCard =
        !target.hasAttribute(STATE) && this.#selector && target.matches(this.#selector);
      if (isUnmarkedCard) report([target], new Set());
    };
    addEventListener("animationstart", veiled, { capture: true, signal });
    signal.addEventListener("abort", () => this.#observer.disconnect());
  }

  /**
   * Reports all that match now, and from then on those that change.
   * @param {string[]} selectors
   */
  watch(selectors) {
    this.#observer.disconnect();
    this.#selector = selectors.length ? `:is(${selectors.join(", ")})` : "";
    if (!this.#selector) return;
    const changes = { childList: true, characterData: true, attributeFilter: ["href"] };
    this.#observer.observe(document, { subtree: true, ...changes });
    this.#report(document.querySelectorAll(this.#selector), new Set());
  }

  /** @param {MutationRecord[]} records */
  #read(records) {
    const selector = this.#selector;
    /** @type {Set<Element>} */
    const arrived = new Set();
    /** @type {Set<Element>} */
    const searched = new Set();
    /** @type {Set<Element>} */
    const changed = new Set();
    for (const record of records) {
      const { target } = record;
      const parent = target instanceof Element ? target : target.parentElement;
      if (parent) changed.add(parent);
      // Most changes on a busy page are to text alone, and `addedNodes` is slow to read.
      if (parent && !parent.firstElementChild) continue;
      for (const node of record.addedNodes) {
        if (!(node instanceof Element) || !node.isConnected) continue;
        searched.add(node);
        // The parser reports each element as well as its parent.
        if (parent && searched.has(parent)) continue;
        if (node.matches(selector)) arrived.add(node);
        for (const inner of node.querySelectorAll(selector)) arrived.add(inner);
      }
    }
    const found = new Set(arrived);
    for (const element of changed) {
      let card = searched.has(element) ? null : element.closest(selector);
      while (card?.isConnected) {
        found.add(card);
        card = card.parentElement?.closest(selector) ?? null;
      }
    }
    if (found.size) this.#report(found, arrived);
  }
}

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
      const isCard = animationName === "reshelf-veil" && target instanceof Element;
      if (isCard && this.#selector && target.matches(this.#selector)) report([target], new Set());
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
    /** @type {Set<Element | null>} */
    const changed = new Set();
    for (const { target, addedNodes } of records) {
      changed.add(target instanceof Element ? target : target.parentElement);
      for (const node of addedNodes) {
        if (!(node instanceof Element) || !node.isConnected) continue;
        searched.add(node);
        // The parser reports each element as well as its parent.
        if (target instanceof Element && searched.has(target)) continue;
        if (node.matches(selector)) arrived.add(node);
        for (const inner of node.querySelectorAll(selector)) arrived.add(inner);
      }
    }
    const found = new Set(arrived);
    for (const element of changed) {
      if (!element?.isConnected || searched.has(element)) continue;
      for (
        let at = element.closest(selector);
        at;
        at = at.parentElement?.closest(selector) ?? null
      ) {
        found.add(at);
      }
    }
    if (found.size) this.#report(found, arrived);
  }
}

// The cards that are kept invisible until they are judged, and the deadline for showing each.

/** @import { SiteCard } from "./site-card.js" */

/**
 * @typedef {object} Veil the style that hides cards from their first frame, made by loader.js
 * @property {(cards: string) => void} set
 * @property {string} cards the selector that it has now
 * @property {Element} style
 * @property {number} firstDue when the cards that are veiled already must be shown
 * @property {number} ms the longest that a card waits for its verdict
 */

export class VeiledCards {
  /** When each must be shown, earliest first. @type {Map<SiteCard, number>} */
  #deadlines = new Map();
  /** @type {Set<SiteCard>} */
  #unjudged = new Set();
  #timer = 0;
  #onGiveUp;
  #signal;

  /**
   * @param {() => void} onGiveUp
   * @param {AbortSignal} signal
   */
  constructor(onGiveUp, signal) {
    this.#onGiveUp = onGiveUp;
    this.#signal = signal;
  }

  /**
   * @param {SiteCard} card
   * @param {number} deadline
   */
  add(card, deadline) {
    if (!card.isHidden) card.paint("waiting");
    card.isVeiled = true;
    this.#deadlines.delete(card); // so that it moves to the end
    this.#deadlines.set(card, deadline);
    if (!this.#timer) this.#awaitDeadline();
  }

  /** @param {SiteCard} card one that has its verdict, or needs none */
  remove(card) {
    card.isVeiled = false;
    this.#deadlines.delete(card);
    this.#unjudged.delete(card);
  }

  /** Shows cards whose verdicts have not come; by default, all that wait. */
  giveUpOn(cards = [...this.#deadlines.keys()]) {
    if (this.#signal.aborted || !cards.length) return;
    for (const card of cards) {
      this.remove(card);
      this.#unjudged.add(card);
      card.settle();
    }
    this.#onGiveUp();
  }

  /** The cards on the page that had to be shown with no verdict. */
  unjudged() {
    return [...this.#unjudged].filter(({ node }) => node.isConnected);
  }

  #awaitDeadline() {
    const [earliest] = this.#deadlines.values();
    const showLateCards = () => {
      const late = [...this.#deadlines].filter(([, deadline]) => deadline <= performance.now());
      this.giveUpOn(late.map(([card]) => card));
      if (!this.#signal.aborted) this.#awaitDeadline();
    };
    this.#timer = earliest ? setTimeout(showLateCards, earliest - performance.now()) : 0;
  }
}

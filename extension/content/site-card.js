// One of the site's own cards: what it shows now, and what the rules made of it.

import { mark, STATE } from "./marks.js";
import { linkOf, withoutOurs } from "./page.js";

/** @import { FeedItem, ShelfItem } from "reshelf-api" */
/** @import { FeedList } from "./feed-list.js" */
/** @import { State } from "./marks.js" */

const MOST_TEXTS = 8; // a card whose text keeps changing is judged no more often than this
const MOST_ROWS = 4;
const FILLING_MS = 2_000; // a site may give a card its link first, and its text after

/** @param {string} text */
const withoutNumbers = (text) => text.replace(/[\d\s]+/g, "");

/** Unlike `childElementCount`, this is quick in a long list. @param {Element} element */
const isOnlyChild = (element) => !element.previousElementSibling && !element.nextElementSibling;

export class SiteCard {
  /** @type {FeedList | undefined} */
  list;
  /** @type {FeedItem | undefined} */
  verdict;
  /** @type {{hidden: boolean, item: ShelfItem} | undefined} set by a shelf; overrides `verdict` */
  placed;
  /** @type {string[]} */
  notes = [];
  /** @type {State | null} */
  state = null;
  /** Counts the changes, so that a verdict on what the card showed earlier can be dropped. */
  version = 0;
  needsVerdict = true;
  /** Whether it must not be seen until it has its verdict. */
  isVeiled = false;
  mayMove = true;
  #link = "";
  #linkedAt = 0;
  /** @type {string[]} */
  #texts = [];

  /** @param {Element} node */
  constructor(node) {
    this.node = node;
  }

  get item() {
    return this.placed?.item ?? this.verdict;
  }

  get isHidden() {
    return this.state === "hidden" || this.state === "gap";
  }

  /**
   * Compares the card with how it was. Sites fill cards late, and reuse them for other items.
   * @returns {"major" | "minor" | null} a major change should not be seen before it is judged
   */
  readChange() {
    const link = linkOf(this.node);
    const text = this.#parts()
      .map((part) => part.textContent)
      .join();
    // Under the pointer, sites play previews and add tracking to links.
    const isInUse = () => this.node.matches("*:is(:hover, :focus-within)");
    const isSameLink =
      link === this.#link || (this.#link !== "" && link.startsWith(this.#link + "&") && isInUse());
    if (!isSameLink || !this.#texts.length) {
      [this.#link, this.#linkedAt, this.#texts] = [link, performance.now(), [text]];
      this.verdict = this.placed = undefined;
      this.notes = [];
      this.mayMove = true;
      return "major";
    }
    if (this.#texts.includes(text) || this.#texts.length >= MOST_TEXTS) return null;
    const words = withoutNumbers(text);
    const isReworded = !this.#texts.some((earlier) => withoutNumbers(earlier) === words);
    const isFilling = performance.now() - this.#linkedAt < FILLING_MS;
    if (!isFilling && !isReworded && isInUse()) return null;
    this.#texts.push(text);
    return isFilling || (isReworded && !isInUse()) ? "major" : "minor";
  }

  html() {
    return withoutOurs(
      this.#parts()
        .map((part) => part.outerHTML)
        .join(""),
    );
  }

  /** What holds the card's place in its list: the card, or a wrapper that holds nothing else. */
  slot() {
    let slot = this.node;
    for (let depth = 0; depth < 3 && slot.parentElement && isOnlyChild(slot); depth++) {
      slot = slot.parentElement;
      const { localName, previousElementSibling: before, nextElementSibling: after } = slot;
      const isAlike = (/** @type {Element | null} */ other) =>
        other?.localName === localName && other.querySelector(this.node.localName);
      const siblings = [before, after, before?.previousElementSibling, after?.nextElementSibling];
      if (siblings.some((other) => isAlike(other ?? null))) return slot;
    }
    return this.node;
  }

  /** The slot and the rows after it, which are hidden and ordered together. */
  block() {
    const slot = this.slot();
    return [slot, ...this.#rowsAfter(slot)];
  }

  /** @param {State | null} state */
  paint(state) {
    this.state = state;
    const [slot, ...rows] = this.block();
    for (const part of [this.node, ...rows]) mark(part, STATE, state);
    if (slot !== this.node) mark(slot, STATE, state === "hidden" ? "empty" : null);
  }

  /** Shows or hides the card by all that is known of it. */
  settle() {
    if (this.isVeiled && !this.placed) return;
    if (!(this.placed ?? this.verdict)?.hidden) this.paint("shown");
    else this.paint(this.isHidden ? this.state : "hidden");
  }

  #parts() {
    return [this.node, ...this.#rowsAfter(this.node)];
  }

  /** @param {Element} element */
  #rowsAfter(element) {
    const selector = this.list?.feed.rows;
    const rows = [];
    let row = element.nextElementSibling;
    while (selector && row?.matches(`:is(${selector})`) && rows.length < MOST_ROWS) {
      rows.push(row);
      row = row.nextElementSibling;
    }
    return rows;
  }
}

// The cards of one feed, in the order that they are shown.

import { hasOurOrder, orderableLayout, orderChildren } from "./marks.js";

/** @import { FeedBatch, FeedPlace, Item, JudgedFeed } from "reshelf-api" */
/** @import { SiteCard } from "./site-card.js" */

const LARGEST_BATCH = 100;

// Hidden cards that give up their space bring the site's loader into view, and it loads more. With
// this limit, a screenful costs the site at most half as many loads again.
const MOST_COLLAPSED = 1 / 3;

/**
 * @param {SiteCard} first
 * @param {SiteCard} second
 */
function inPageOrder(first, second) {
  return first.node.compareDocumentPosition(second.node) & Node.DOCUMENT_POSITION_FOLLOWING
    ? -1
    : 1;
}

/** @param {Item} item */
function asShown({ site, id, url, title, attributes }) {
  return { shown: { site, id, url, title: title ?? undefined, attributes } };
}

export class FeedList {
  /** @type {Set<SiteCard>} */
  #cards = new Set();
  /** @type {SiteCard | undefined} */
  #lastInPage;
  #isSorted = true;
  #hasGrown = false;
  #contextText = "";
  /** @type {Item[] | undefined} a restocked shelf's items, which come before its later cards */
  head;
  isBusy = false;

  /** @param {FeedPlace} feed */
  constructor(feed) {
    this.feed = feed;
  }

  cards() {
    for (const card of this.#cards) {
      if (card.list !== this || !card.node.isConnected) this.#cards.delete(card);
    }
    const cards = [...this.#cards];
    if (!this.#isSorted) {
      this.#cards = new Set(cards.sort(inPageOrder));
      [this.#isSorted, this.#lastInPage] = [true, cards.at(-1)];
    }
    return cards;
  }

  /** @param {SiteCard} card one that is new, or that the site has moved */
  add(card) {
    const [first] = this.#cards;
    const last = this.#lastInPage;
    const isAppended = !last || (last.node.isConnected && inPageOrder(last, card) < 0);
    this.#isSorted &&= isAppended;
    this.#hasGrown ||=
      document.readyState === "complete" &&
      first?.needsVerdict === false &&
      first.slot().parentElement === card.slot().parentElement;
    card.list = this;
    this.#cards.add((this.#lastInPage = card));
  }

  /** Forgets the order that was given to the cards, as when the rules have changed. */
  restoreOrder() {
    this.#isSorted = false;
    if (!this.feed.shelf) this.#showInOrder(this.cards());
  }

  /** Whether the page's elements that all cards take values from have changed since last asked. */
  hasNewContext() {
    const before = this.#contextText;
    this.#contextText = this.#context()
      .map((element) => element.textContent)
      .join();
    return before !== this.#contextText;
  }

  /**
   * The request for the next cards that wait for a verdict. A cap holds within any `run` cards in a
   * row, so the shown items that are that near to them are sent too.
   * @param {(card: SiteCard) => boolean} isWaiting
   * @param {number} run
   */
  nextBatch(isWaiting, run) {
    if (![...this.#cards].some(isWaiting)) return null;
    const all = this.cards();
    const isPlaced = Boolean(all.find(isWaiting)?.placed);
    const cards = all.filter((card) => Boolean(card.placed) === isPlaced);
    const fresh = new Set(cards.filter(isWaiting).slice(0, LARGEST_BATCH));
    if (!fresh.size) return null;

    const capsApply = this.feed.kind === "recommended" && !isPlaced;
    const isShown = (/** @type {SiteCard} */ card) => capsApply && card.verdict?.hidden === false;
    const members = cards.filter((card) => fresh.has(card) || (isShown(card) && !isWaiting(card)));
    const entries = [...(capsApply ? (this.head ?? []) : []), ...members];
    const isFresh = (/** @type {Item | SiteCard | undefined} */ entry) =>
      entry !== undefined && "node" in entry && fresh.has(entry);
    const [first, last] = [entries.findIndex(isFresh), entries.findLastIndex(isFresh)];
    const sent = entries.slice(Math.max(0, first - run + 1), last + run);

    /** @type {FeedBatch} */
    const request = {
      feed: this.feed.name,
      context: this.#contextHtml(),
      reorder: capsApply && this.#canOrder([...fresh]),
      cards: sent.map((entry) => {
        if (!("node" in entry)) return asShown(entry);
        return fresh.has(entry) || !entry.verdict ? { html: entry.html() } : asShown(entry.verdict);
      }),
    };
    const asked = sent.flatMap((card, index) =>
      "node" in card && fresh.has(card) ? { card, index, version: card.version } : [],
    );
    return { request, asked };
  }

  /** @param {SiteCard} card */
  batchOf(card) {
    return { feed: this.feed.name, context: this.#contextHtml(), cards: [{ html: card.html() }] };
  }

  /**
   * Records the verdicts, and returns the cards that still show what was judged.
   * @param {NonNullable<ReturnType<FeedList["nextBatch"]>>} batch
   * @param {JudgedFeed} reply
   */
  record({ asked }, { items, notices }) {
    const verdicts = new Map(items.map((item) => [item.card, item]));
    return asked.flatMap(({ card, index, version }) => {
      if (card.version !== version) return [];
      const about = notices.filter(({ cards }) => !cards.length || cards.includes(index));
      card.verdict = verdicts.get(index);
      card.notes = about.map(({ text }) => text);
      card.needsVerdict = card.mayMove = false;
      return card;
    });
  }

  /**
   * Shows, hides and orders cards that have just been judged.
   * @param {SiteCard[]} judged
   * @param {boolean} reorder
   */
  apply(judged, reorder) {
    for (const card of judged) card.settle();
    this.leaveGaps(judged);
    if (!reorder) return;
    const rank = (/** @type {SiteCard} */ card) =>
      (card.verdict?.position ?? 0) + (card.state === "gap" ? LARGEST_BATCH : 0);
    const unranked = judged.filter((card) => card.verdict);
    const ranked = unranked.toSorted((first, second) => rank(first) - rank(second));
    if (ranked.every((card, place) => card === unranked[place])) return;
    const replacements = new Map(unranked.map((card, place) => [card, ranked[place]]));
    const ordered = this.cards().map((card) => replacements.get(card) ?? card);
    this.#cards = new Set(ordered);
    this.#showInOrder(ordered, judged[0].slot().parentElement);
  }

  /**
   * Lets the last of these hidden cards keep their space, if too many would give it up.
   * @param {SiteCard[]} latest
   * @param {number} added how many cards of ours take the place of hidden ones
   */
  leaveGaps(latest, added = 0) {
    const hidden = latest.filter((card) => card.isHidden);
    if (!hidden.length) return;
    const [cards, recent] = [this.cards(), new Set(hidden)];
    const collapsed = cards.filter((card) => card.state === "hidden" || recent.has(card)).length;
    const excess = collapsed - added - Math.floor(cards.length * MOST_COLLAPSED);
    const gaps = excess > 0 && this.#loadsOnScroll() ? excess : 0;
    hidden.forEach((card, place) => card.paint(place < hidden.length - gaps ? "hidden" : "gap"));
  }

  #loadsOnScroll() {
    const { more, shelf } = this.feed;
    return (this.#hasGrown && !shelf) || Boolean(more && document.querySelector(`:is(${more})`));
  }

  #context() {
    return this.feed.context ? [...document.querySelectorAll(`:is(${this.feed.context})`)] : [];
  }

  #contextHtml() {
    return this.#context()
      .map((element) => element.outerHTML)
      .join("");
  }

  /** @param {SiteCard[]} cards */
  #canOrder(cards) {
    if (this.feed.shelf || !cards.every((card) => card.mayMove)) return false;
    const slots = cards.map((card) => card.slot());
    const parent = slots[0].parentElement;
    if (!parent || slots.some((slot) => slot.parentElement !== parent)) return false;
    const { position, order } = getComputedStyle(slots[slots.length - 1]);
    const isFree = position !== "absolute" && (order === "0" || hasOurOrder(parent));
    return isFree && Boolean(orderableLayout(parent));
  }

  /**
   * @param {SiteCard[]} cards
   * @param {Element | null} [only] the parent to order; by default, each that has an order of ours
   */
  #showInOrder(cards, only) {
    const blocks = cards.flatMap((card) => card.block());
    const parents = new Set(only ? [only] : blocks.map((block) => block.parentElement));
    for (const parent of parents) {
      if (parent && (only || hasOurOrder(parent))) orderChildren(parent, blocks);
    }
  }
}

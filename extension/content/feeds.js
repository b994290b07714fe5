// Applies the rules to the site's own cards: finds them as they arrive, and has them judged.

import { CodedError, codeOf } from "../shared/errors.js";
import { CardWatcher } from "./card-watcher.js";
import { FeedList } from "./feed-list.js";
import { mark, SHELF, STATE } from "./marks.js";
import { askWorker } from "./messages.js";
import { currentUrl } from "./page.js";
import { SiteCard } from "./site-card.js";
import { VeiledCards } from "./veiled-cards.js";

/** @import { FeedPlace } from "reshelf-api" */
/** @import { Veil } from "./veiled-cards.js" */

const IDLE_MS = 1_000; // cards that are sent only as candidates can wait
const MINOR_CHANGE_MS = 200;

/** Stands in for the feed of a shelf whose scraper cannot read single cards. @type {FeedPlace} */
const UNREAD_SHELF = {
  ...{ name: "", title: "", kind: "recommended", card: ":not(*)", shelf: true },
  ...{ on: true, active: false, collect: false },
  ...{ rows: null, context: null, more: null, autoplay: null },
};

/** `events` fires "change" whenever cards have been judged, or could not be. */
export class Feeds {
  // Not a base class, as a content script in Firefox loses the methods that it adds to one.
  events = new EventTarget();
  #veil;
  #watcher;
  #signal;
  /** @type {WeakMap<Element, SiteCard>} */
  #known = new WeakMap();
  /** Every feed met in this document: a site may keep earlier pages, hidden. @type {Map<string, FeedList>} */
  #lists = new Map();
  /** @type {{url: string, run: number, lists: FeedList[]} | null} null until the service has said */
  #here = null;
  /** The cards of the restocked shelf, as a selector. */
  #shelfCards = "";
  #veiled;
  /** Not sent again until the service is back, or they change. @type {Set<SiteCard>} */
  #failed = new Set();
  /** @type {unknown} */
  #error;
  #latestOpen = 0;
  #isAnnouncing = false;
  #needsNewVerdicts = false;
  #firstDue;
  #send = { timer: 0, at: Infinity };

  /**
   * @param {Veil} veil
   * @param {AbortSignal} signal
   */
  constructor(veil, signal) {
    this.#veil = veil;
    this.#signal = signal;
    this.#veiled = new VeiledCards(() => this.announce(), signal);
    this.#watcher = new CardWatcher((...found) => this.#onFound(...found), signal);
    this.#firstDue = veil.firstDue;
    veil.set(veil.cards);
    this.#watch();
    this.#firstDue = Infinity;
    // A card's rows may be parsed after it.
    addEventListener("DOMContentLoaded", () => this.#watch(), { signal });
  }

  /** @param {boolean} again whether the rules may have changed, so that old verdicts are void */
  async open(again = false) {
    const [thisOpen, url] = [++this.#latestOpen, currentUrl()];
    if (this.#here?.url !== url) this.#here = null;
    this.#needsNewVerdicts ||= again;
    // At once, as the reader may go back to an earlier page before the service has answered.
    for (const list of again ? this.#lists.values() : []) {
      if (this.#here?.lists.includes(list) === false) this.#forgetCards(list);
    }
    try {
      const { feeds, run, cards } = await findFeeds(url);
      if (thisOpen !== this.#latestOpen || this.#signal.aborted) return;
      const all = feeds.some(({ shelf }) => shelf) ? feeds : [UNREAD_SHELF, ...feeds];
      this.#here = { url, run, lists: all.map((feed) => this.#listOf(feed)) };
      this.#error = undefined;
      this.#failed.clear();
      this.#veil.set((this.#veil.cards = cards));
      if (this.#needsNewVerdicts) this.#voidVerdicts();
      this.#watch();
      this.#sendIn(0);
    } catch (error) {
      if (thisOpen === this.#latestOpen) this.#fail(error);
    }
    this.announce();
  }

  /** Whether the service has yet to say which feeds this address has. */
  isOpening() {
    return !this.#here && !this.#error;
  }

  /** The feeds at this address whose cards we show or hide. */
  activeLists() {
    return this.#here?.lists.filter((list) => this.#isActive(list)) ?? [];
  }

  shelfCards() {
    const lists = [...this.#lists.values()].filter(({ feed }) => feed.shelf);
    const cards = this.#shelfCards ? lists.flatMap((list) => list.cards()) : [];
    return cards.filter(({ node }) => node.matches(this.#shelfCards));
  }

  /** @param {Element} node */
  cardOf(node) {
    return this.#known.get(node);
  }

  /** Why some cards on the page are shown with no verdict, and which; null if none is. */
  trouble() {
    const cards = this.#veiled.unjudged();
    if (!cards.length) return null;
    const slow = new CodedError("slow", "The Reshelf service has not answered yet.");
    return { error: this.#error ?? slow, cards };
  }

  /**
   * Makes the cards in the element marked as the shelf belong to the shelf, whatever else they match.
   * @param {string} card their selector within it, or "" once it is no longer restocked
   */
  followShelf(card) {
    const selector = card && `[${SHELF}] :is(${card})`;
    if (selector === this.#shelfCards) return;
    this.#shelfCards = selector;
    this.#watch();
  }

  /**
   * The worker lets a tab act only on items that the service has lately sent it.
   * @param {SiteCard} card
   */
  async renew(card) {
    const [url, batch] = [this.#here?.url, card.list?.batchOf(card)];
    if (url && batch?.feed) await askWorker("readCard", { url, lang: language(), batch });
  }

  /** @param {FeedPlace} feed */
  #listOf(feed) {
    const list = this.#lists.get(feed.name) ?? new FeedList(feed);
    this.#lists.set(feed.name, list);
    list.feed = feed;
    return list;
  }

  /** @param {FeedList} list */
  #isActive({ feed }) {
    return feed.active || (feed.shelf && Boolean(this.#shelfCards));
  }

  /** Whether its cards go to the service, if only as candidates. @param {FeedList} list */
  #isWanted(list) {
    return this.#isActive(list) || (list.feed.collect && !chrome.extension.inIncognitoContext);
  }

  #watch() {
    const wanted = this.#here?.lists.filter((list) => this.#isWanted(list)) ?? [];
    const selectors = wanted.flatMap(({ feed }) => [feed.card, feed.context ?? ""]);
    this.#watcher.watch([this.#veil.cards, this.#shelfCards, ...selectors].filter(Boolean));
  }

  #voidVerdicts() {
    this.#needsNewVerdicts = false;
    for (const list of this.#lists.values()) {
      if (!this.activeLists().includes(list)) this.#forgetCards(list);
      list.restoreOrder();
      for (const card of list.cards()) {
        card.mayMove = true;
        this.#queue(card);
      }
    }
  }

  /** If the page that has these cards comes back, they are veiled again. @param {FeedList} list */
  #forgetCards(list) {
    list.restoreOrder();
    for (const card of list.cards()) {
      card.version++;
      card.verdict = card.placed = undefined;
      card.paint(null);
      card.list = undefined;
      this.#known.delete(card.node);
      this.#veiled.remove(card);
    }
  }

  /**
   * @param {Iterable<Element>} nodes
   * @param {Set<Element>} arrived those that are new to the page, or have been moved
   */
  #onFound(nodes, arrived) {
    const lists = this.#here?.lists;
    const anyCard = `:is(${lists?.map(({ feed }) => feed.card).join(", ")})`;
    for (const node of nodes) {
      const list = lists && this.#ownerOf(node, lists, anyCard);
      if (!lists || (list && this.#isWanted(list))) this.#track(node, list, arrived.has(node));
      else this.#release(node);
      for (const other of lists ?? []) {
        const { context } = other.feed;
        if (!context || !node.matches(`:is(${context})`) || !other.hasNewContext()) continue;
        for (const card of other.cards()) this.#queue(card, this.#isActive(other));
        this.#sendIn(0);
      }
    }
  }

  /**
   * @param {Element} node
   * @param {FeedList[]} lists
   * @param {string} anyCard
   */
  #ownerOf(node, lists, anyCard) {
    if (node.parentElement?.closest(anyCard)) return undefined;
    const shelf = lists.find(({ feed }) => feed.shelf);
    if (this.#shelfCards && node.matches(this.#shelfCards)) {
      // Just after the reader has left a shelf's page, its cards keep their verdicts.
      return shelf?.feed.name || !this.#known.get(node)?.list?.feed.name ? shelf : undefined;
    }
    const matching = lists.filter(({ feed }) => node.matches(`:is(${feed.card})`));
    // The shelf's selector may also match a second carousel, which has a feed of its own.
    return (this.#shelfCards && matching.find((list) => list !== shelf)) || matching.at(0);
  }

  /**
   * @param {Element} node
   * @param {FeedList | undefined} list undefined while this address's feeds are not known
   * @param {boolean} hasArrived
   */
  #track(node, list, hasArrived) {
    const card = this.#known.get(node) ?? new SiteCard(node);
    this.#known.set(node, card);
    const changesList = list !== undefined && card.list !== list;
    if (changesList || hasArrived) (list ?? card.list)?.add(card);
    if (hasArrived && !card.state) {
      // A list that had only one card may have been taken for that card's wrapper.
      const wrapper = node.parentElement?.closest(`[${STATE}="empty"]`);
      if (wrapper) mark(wrapper, STATE, null);
    }
    const change = card.readChange();
    const isVeiled = list ? list.feed.active : node.matches(`:is(${this.#veil.cards})`);
    if (change || changesList) this.#queue(card, isVeiled && change === "major");
    if (list && !isVeiled && (change || changesList)) {
      this.#veiled.remove(card);
      if (this.#isActive(list)) card.settle();
      else card.paint(node.matches(`:is(${this.#veil.cards})`) ? "shown" : null);
    }
    if (!list || !card.needsVerdict) return;
    this.#sendIn(!this.#isActive(list) ? IDLE_MS : change === "minor" ? MINOR_CHANGE_MS : 0);
  }

  /**
   * @param {SiteCard} card
   * @param {boolean} veiled
   */
  #queue(card, veiled = false) {
    card.version++;
    card.needsVerdict = true;
    this.#failed.delete(card);
    if (!veiled) return;
    if (this.#error && !this.#here) this.#veiled.giveUpOn([card]);
    else this.#veiled.add(card, Math.min(performance.now() + this.#veil.ms, this.#firstDue));
  }

  /**
   * Lets the reader see an element that the veil covers, but that no rule acts on here.
   * @param {Element} node
   */
  #release(node) {
    const card = this.#known.get(node) ?? new SiteCard(node);
    const isOfEarlierPage = card.list && !card.needsVerdict && !card.readChange();
    if (isOfEarlierPage) return;
    // One that is not displayed stays unmarked, in case it is a feed's when it comes back.
    const isVeiled = node.matches(`:is(${this.#veil.cards})`) && node.checkVisibility();
    card.paint(isVeiled ? "shown" : null);
    card.list = undefined;
    this.#known.delete(node);
    this.#veiled.remove(card);
  }

  /** @param {number} ms */
  #sendIn(ms) {
    const at = performance.now() + ms;
    if (at >= this.#send.at) return;
    clearTimeout(this.#send.timer);
    const timer = setTimeout(() => {
      this.#send.at = Infinity;
      for (const list of this.#here?.lists ?? []) if (!list.isBusy) this.#judge(list);
    }, ms);
    this.#send = { timer, at };
  }

  /** @param {FeedList} list */
  async #judge(list) {
    const isWaiting = (/** @type {SiteCard} */ card) =>
      card.needsVerdict && !this.#failed.has(card);
    list.isBusy = true;
    while (list.feed.name && this.#here?.lists.includes(list) && !this.#signal.aborted) {
      const { url, run } = this.#here;
      const batch = this.#isWanted(list) && list.nextBatch(isWaiting, run);
      if (!batch) break;
      try {
        const reply = await askWorker("judgeCards", {
          url,
          lang: language(),
          batch: batch.request,
        });
        if (this.#signal.aborted) break;
        const judged = list.record(batch, reply);
        for (const card of judged) this.#veiled.remove(card);
        if (this.#isActive(list)) list.apply(judged, Boolean(batch.request.reorder));
        // The service is back, so those that failed get one more try.
        if (this.#error) this.#failed.clear();
        this.#error = undefined;
      } catch (error) {
        const cards = batch.asked.map(({ card }) => card);
        for (const card of cards) this.#failed.add(card);
        if (list.feed.active) this.#fail(error, cards);
      }
      this.announce();
    }
    list.isBusy = false;
  }

  /**
   * @param {unknown} error
   * @param {SiteCard[]} [cards] by default, all that are veiled
   */
  #fail(error, cards) {
    this.#error = error;
    this.#veiled.giveUpOn(cards);
  }

  /** Fires "change" once, however often this is called in one task. */
  announce() {
    if (this.#isAnnouncing) return;
    this.#isAnnouncing = true;
    queueMicrotask(() => {
      this.#isAnnouncing = false;
      if (!this.#signal.aborted) this.events.dispatchEvent(new Event("change"));
    });
  }
}

/** @param {string} url */
function findFeeds(url) {
  return askWorker("findFeeds", { url }).catch((error) => {
    if (codeOf(error) !== "off") throw error;
    return { feeds: [], run: 1, cards: "" };
  });
}

function language() {
  return document.documentElement.lang.slice(0, 100);
}

// Restocks a shelf where it stands. The site's picks stay its own nodes, hidden or ordered by CSS,
// and only added items are cards of ours.

import { cardFor } from "./cards.js";
import { boxOf, flowOf } from "./geometry.js";
import { FLOW, hasOurOrder, mark, orderableLayout, orderChildren } from "./marks.js";
import { Evictions } from "./mount.js";
import { shadowHost } from "./shadow.js";
import { applyStyle, isBoxed } from "./site-style.js";

/** @import { Item, Shelf, ShelfItem } from "reshelf-api" */
/** @import { SiteCard } from "./site-card.js" */
/** @import { SiteStyle } from "./site-style.js" */

const PLACEMENT = ["margin", "flex", "float", "vertical-align", "grid-column", "scroll-snap-align"];
const LEFT_OUT = {
  text: "Left out of the shelf by your rules.",
  rule: null,
  path: [],
  long_shot: false,
};
const SHOWN_ALREADY = { ...LEFT_OUT, text: "It is on the shelf already." };

/**
 * The item that a card shows: as the service read it or, until then, by its link.
 * @param {SiteCard} card
 * @param {Item[]} items
 */
function itemOn({ node, verdict }, items) {
  if (verdict) return items.find(({ url }) => url === verdict.url);
  const links = [node.closest("a"), ...node.querySelectorAll("a")].map((link) => link?.href ?? "");
  const leadsTo = (/** @type {string} */ url, /** @type {string} */ link) =>
    link.startsWith(url) && /^(?:$|[?&#]|\/(?:$|[?#]))/.test(link.slice(url.length));
  return items.find(({ url }) => links.some((link) => leadsTo(url, link)));
}

/**
 * Whether cards can be added among these, or their order changed.
 * @param {Element[]} slots
 */
function isFlowing(slots) {
  const parent = slots[0]?.parentElement;
  if (!parent || slots.some((slot) => slot.parentElement !== parent)) return false;
  const { position, order, gridColumnStart } = getComputedStyle(slots[slots.length - 1]);
  return (
    !/table|contents/.test(getComputedStyle(parent).display) &&
    !["absolute", "fixed"].includes(position) &&
    /^(auto|span)/.test(gridColumnStart) &&
    (order === "0" || hasOurOrder(parent))
  );
}

export class InPlaceShelf {
  #explain;
  #evictions = new Evictions();
  /** Our cards, by their item's address. @type {Map<string, {host: HTMLElement, drawn: string}>} */
  #added = new Map();
  /** @type {Map<string, Element>} */
  #elements = new Map();
  /** @type {SiteCard[]} */
  #placed = [];
  /** @type {{parent: Element, flow: string, placement: [string, string][]} | undefined} */
  #row;

  /** @param {(item: ShelfItem, opener: HTMLElement) => void} explain */
  constructor(explain) {
    this.#explain = explain;
  }

  /** What shows the item with this address. @param {string} url */
  elementOf(url) {
    return this.#elements.get(url);
  }

  /** Measures the site's cards, which must be in their original state. @param {SiteCard[]} cards */
  measure(cards) {
    const slots = cards.map((card) => card.slot()).filter((slot) => boxOf(slot).height > 0);
    const sample = slots[1] ?? slots[0] ?? cards[0]?.slot();
    const parent = sample?.parentElement;
    if (!parent) return;
    const { flow } = flowOf(boxOf(parent).width, (slots.length ? slots : [sample]).map(boxOf));
    const [style, layout] = [getComputedStyle(sample), orderableLayout(parent)];
    const names = isBoxed(sample) ? PLACEMENT : [...PLACEMENT, "padding"];
    /** @type {[string, string][]} */
    const placement = names.map((name) => [name, style.getPropertyValue(name)]);
    placement.push(["display", style.display.startsWith("inline") ? "inline-block" : "block"]);
    const { width } = boxOf(sample);
    const fillsRow = layout === "grid" || (!layout && width > 0.9 * boxOf(parent).width);
    if (width && !fillsRow) placement.push(["width", `${width}px`]);
    const scrolls = getComputedStyle(parent).whiteSpace === "nowrap" && flow === "grid";
    this.#row = { parent, flow: scrolls ? "row" : flow, placement };
  }

  /**
   * @param {Shelf} shelf
   * @param {SiteCard[]} cards
   * @param {SiteStyle} style
   * @param {boolean} canWait whether the service is expected to answer
   * @returns {"done" | "waiting" | "impossible"} `waiting` until the service has read the cards
   */
  show(shelf, cards, style, canWait) {
    const items = [...shelf.original, ...shelf.items];
    const shownOn = new Map(cards.map((card) => [card, itemOn(card, items)]));
    const originals = new Set(shelf.original.map(({ url }) => url));
    /** The site's own card for each item of its list, by address. @type {Map<string, SiteCard>} */
    const own = new Map();
    for (const [card, item] of shownOn) {
      if (item && originals.has(item.url) && !own.has(item.url)) own.set(item.url, card);
    }
    const unread = cards.filter((card) => !shownOn.get(card) && card.needsVerdict);
    if (own.size < originals.size && unread.length) {
      return canWait && unread[0].list?.feed.name ? "waiting" : "impossible";
    }

    const ownCards = [...own.values()];
    const picks = shelf.items.map(({ url }) => own.get(url));
    const kept = new Set(picks);
    const keptInPageOrder = ownCards.filter((card) => kept.has(card));
    const isRearranged = picks.some((card, place) => !card || card !== keptInPageOrder[place]);
    const slots = ownCards.map((card) => card.slot());
    const parent = isFlowing(slots) ? slots[0].parentElement : null;
    if ([...this.#added.values()].some(({ host }) => !host.isConnected)) this.#evictions.note();
    if (!own.size || this.#evictions.areTooMany || (isRearranged && !parent)) return "impossible";

    this.#place(shelf, shownOn);
    if (parent && parent !== this.#row?.parent) this.measure(ownCards);
    const elements = shelf.items.map(
      (item, place) => picks[place]?.slot() ?? this.#hostFor(item, shelf, style),
    );
    this.#elements = new Map(shelf.items.map(({ url }, place) => [url, elements[place]]));
    for (const [url, { host }] of this.#added) {
      if (this.#elements.get(url) === host) continue;
      host.remove();
      this.#added.delete(url);
    }
    const [{ list }] = ownCards;
    if (list) list.head = shelf.items;
    list?.leaveGaps(ownCards, this.#added.size);
    if (parent) this.#arrange(parent, elements, ownCards);
    return "done";
  }

  /** Takes our cards out, and leaves the site's to the rules that act on any feed. */
  clear() {
    for (const { host } of this.#added.values()) host.remove();
    this.#added.clear();
    this.#elements.clear();
    for (const card of this.#placed.splice(0)) {
      card.placed = undefined;
      card.settle();
      if (card.list) card.list.head = undefined;
    }
    if (!this.#row) return;
    orderChildren(this.#row.parent, []);
    mark(this.#row.parent, FLOW, null);
  }

  /**
   * @param {Shelf} shelf
   * @param {Map<SiteCard, Item | undefined>} shownOn
   */
  #place(shelf, shownOn) {
    this.#placed = [...shownOn.keys()];
    for (const [card, item] of shownOn) {
      const pick = shelf.items.find(({ url }) => url === item?.url);
      const isOriginal = item && shelf.original.includes(item);
      if (!item) card.placed = undefined;
      else if (pick && isOriginal) card.placed = { hidden: false, item: pick };
      else {
        const why = card.verdict?.hidden ? card.verdict.why : pick ? SHOWN_ALREADY : LEFT_OUT;
        card.placed = { hidden: true, item: { ...item, why } };
      }
      if (card.placed || !card.needsVerdict) card.settle();
    }
  }

  /**
   * @param {ShelfItem} item
   * @param {Shelf} shelf
   * @param {SiteStyle} style
   */
  #hostFor(item, shelf, style) {
    const placement = this.#row?.placement ?? [];
    const drawn = JSON.stringify([item, style.variables, style.classes, placement]);
    const earlier = this.#added.get(item.url);
    if (earlier?.drawn === drawn) return earlier.host;
    earlier?.host.remove();
    const card = cardFor(item, shelf, style.pictured, this.#explain);
    const host = shadowHost("open", applyStyle(card, style));
    card.className = `card alone ${style.classes}`;
    card.role = null;
    host.toggleAttribute("added", true);
    if (this.#row?.parent.matches("ul, ol, [role=list]")) host.role = "listitem";
    for (const [name, value] of placement) host.style.setProperty(name, value, "important");
    this.#added.set(item.url, { host, drawn });
    return host;
  }

  /**
   * @param {Element} parent
   * @param {Element[]} elements the shelf's, in its order
   * @param {SiteCard[]} own the site's cards, in its order
   */
  #arrange(parent, elements, own) {
    // Each of ours follows the card before it in the document too, for the keyboard's sake.
    elements.forEach((element, place) => {
      if (element.parentElement === parent) return;
      if (place) elements[place - 1].after(element);
      else own[0].slot().before(element);
    });
    const gaps = own.filter(({ state }) => state === "gap").map((card) => card.slot());
    const sequence = [...elements, ...gaps];
    const members = new Set(sequence);
    const inPage = [...parent.children].filter((child) => members.has(child));
    const needsOrder = sequence.some((element, place) => element !== inPage[place]);
    if (!needsOrder) mark(parent, FLOW, null);
    else if (!orderableLayout(parent)) mark(parent, FLOW, this.#row?.flow ?? "column");
    orderChildren(parent, sequence);
  }
}

// All that we do to the site's own elements: attributes and CSS `order`. None is moved or deleted.

import { h } from "../shared/dom.js";
import { HOST_TAG } from "./page.js";

/**
 * A card's state. A `gap` is hidden but keeps its space, and `empty` is a hidden card's wrapper.
 * @typedef {"waiting" | "shown" | "hidden" | "gap" | "empty"} State
 */
export const STATE = "data-reshelf";
/** On the site's shelf: "restocked", "original" while the reader compares, or "". */
export const SHELF = "data-reshelf-shelf";
/** On the widget that a drawn shelf replaces. */
export const COVERED = "data-reshelf-original";
/** On the root, while the reader looks at the hidden cards. */
export const REVEAL = "data-reshelf-reveal";
/** On a list that is made a flex box, so that its cards can be ordered. */
export const FLOW = "data-reshelf-flow";
const ORDERED = "data-reshelf-ordered";
const STYLE = "data-reshelf-style";

// Ours are negative, so that cards which the site adds later, and its loader, stay last.
const FIRST_ORDER = -1_000_000;

// With `*` in place of the state, marking a shelf would restyle every element in it.
const IN_ORIGINAL = `[${SHELF}="original"] [${STATE}]`;
const EXPOSED = `${IN_ORIGINAL}, [${REVEAL}] [${STATE}]`;
const style = pageStyle(`
  :is([${STATE}="hidden"], [${STATE}="empty"]):not(${EXPOSED}),
  ${HOST_TAG}[covering] ~ [${COVERED}] { display: none !important }
  [${STATE}="gap"]:not(${EXPOSED}) { visibility: hidden !important; opacity: 0 !important }
  [${REVEAL}] :is([${STATE}="hidden"], [${STATE}="gap"]):not(${IN_ORIGINAL}) {
    opacity: 0.35 !important;
  }
  [${FLOW}] { display: flex !important }
  [${FLOW}="column"] { flex-direction: column !important }
  [${FLOW}="grid"] { flex-wrap: wrap !important }
  [${FLOW}] > * { flex-shrink: 0 }
  [${ORDERED}="flex"] { reading-flow: flex-flow }
  [${ORDERED}="grid"] { reading-flow: grid-order }`);

/**
 * A style sheet for the site's page. Firefox exempts it from the page's content policy only if its
 * text is set through `textContent`.
 * @param {string} textContent
 */
export function pageStyle(textContent) {
  const element = h("style", { textContent });
  element.setAttribute(STYLE, "");
  return element;
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {string | null} value null takes the mark away
 */
export function mark(element, name, value) {
  if (element.getAttribute(name) === value) return;
  if (value === null) return element.removeAttribute(name);
  if (!style.isConnected) document.documentElement.append(style);
  element.setAttribute(name, value);
}

/**
 * How the element lays out its children, if in a way that obeys `order`.
 * @param {Element} parent
 */
export function orderableLayout(parent) {
  return /flex|grid/.exec(getComputedStyle(parent).display)?.[0] ?? null;
}

/** @param {Element} parent */
export function hasOurOrder(parent) {
  return parent.hasAttribute(ORDERED);
}

/**
 * Shows some of an element's children in this order, in the places that they hold between them.
 * @param {Element} parent
 * @param {Element[]} sequence
 */
export function orderChildren(parent, sequence) {
  const members = new Set(sequence.filter((one) => one.parentElement === parent));
  const waiting = members.values();
  const children = [...parent.children];
  const wanted = children.map((child) => (members.has(child) && waiting.next().value) || child);
  const lastMoved = wanted.findLastIndex((child, place) => child !== children[place]);
  if (lastMoved < 0 && !hasOurOrder(parent)) return;
  mark(parent, ORDERED, lastMoved < 0 ? null : orderableLayout(parent));
  wanted.forEach((child, place) => {
    const order = place <= lastMoved ? String(FIRST_ORDER + place) : "";
    if (child instanceof HTMLElement && child.style.order !== order) child.style.order = order;
  });
}

/**
 * Takes away all that a content script of ours has put in the page, as before an upgrade.
 * @param {Element} [kept]
 */
export function clearPage(kept) {
  for (const parent of document.querySelectorAll(`[${ORDERED}]`)) orderChildren(parent, []);
  for (const ours of document.querySelectorAll(`${HOST_TAG}, [${STYLE}]`)) {
    if (ours !== kept) ours.remove();
  }
  for (const name of [STATE, SHELF, COVERED, REVEAL, FLOW]) {
    for (const element of document.querySelectorAll(`[${name}]`)) element.removeAttribute(name);
  }
}

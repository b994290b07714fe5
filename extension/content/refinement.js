// A list that already meets the rules is improved only where the reader is not looking.

import { tryWorker } from "./messages.js";

/** @import { Shelf } from "reshelf-api" */

/**
 * As much of a better list as can be drawn with no card in view changing; null if none of it can.
 * @param {Shelf} drawn
 * @param {Shelf} better
 * @param {(url: string) => boolean} isInView
 * @returns {Promise<Shelf | null>}
 */
export async function refineOffScreen(drawn, better, isInView) {
  const seen = drawn.items.map(({ url }) => isInView(url));
  if (drawn.items.every(({ url }, place) => !seen[place] || better.items[place]?.url === url)) {
    return better;
  }
  const urlsOf = (/** @type {{url: string}[]} */ items) => new Set(items.map(({ url }) => url));
  const staying = urlsOf([...drawn.original, ...better.items]);
  const known = urlsOf([...drawn.original, ...drawn.items]);
  const arriving = better.items.filter(({ url }) => !known.has(url));
  const items = drawn.items.map((item, place) => {
    if (seen[place] || staying.has(item.url)) return item;
    const match = arriving.findIndex(({ why }) => why.rule === item.why.rule);
    return match < 0 ? item : arriving.splice(match, 1)[0];
  });
  if (items.every((item, place) => item === drawn.items[place])) return null;
  // Two lists that each keep a cap may break it when they are mixed.
  if (!(await tryWorker("meetsRules", { items, seed: drawn.seed ?? null }))) return null;
  // The reader may have scrolled while that was checked.
  const replaced = drawn.items.filter((item, place) => item !== items[place]);
  return replaced.some(({ url }) => isInView(url)) ? null : { ...drawn, items };
}

/** @param {Element | undefined} element */
export function isOnScreen(element) {
  if (!element || document.hidden) return false;
  const box = element.getBoundingClientRect();
  const overlaps = (/** @type {DOMRect} */ { left, right, top, bottom }) =>
    box.right > left && box.left < right && box.bottom > top && box.top < bottom;
  // A carousel clips its cards.
  for (let at = element.parentElement; at && at !== document.body; at = at.parentElement) {
    const clips = getComputedStyle(at).overflow !== "visible";
    if (clips && !overlaps(at.getBoundingClientRect())) return false;
  }
  return overlaps(new DOMRect(0, 0, innerWidth, innerHeight));
}

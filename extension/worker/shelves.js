// A tab's shelf: asking for it, following it, and bringing it the pages that it wants.

import { call, rulesPath } from "./api.js";
import { keepForTab } from "./tab-storage.js";
import { givenTo, ownAddress, ownShelf, refusal } from "./sender.js";

/** @import { Shelf } from "../shared/types.js" */
/** @import { Caller, Given } from "./sender.js" */

/**
 * @typedef {object} Fetched
 * @property {string} url
 * @property {string} [html]
 * @property {number} [status]
 * @property {string} [final_url]
 * @property {string | null} [retry_after]
 * @property {string} [error]
 */

const SHELVES_KEPT = 3;
const WANTED_KEPT = 20;

/**
 * Notes what the tab has been given. Earlier items count too: they may still be on show.
 * @param {Caller} caller
 * @param {Shelf} shelf
 */
function handOver(caller, shelf) {
  return navigator.locks.request(`given/${caller.tabId}`, async () => {
    const earlier = await givenTo(caller);
    const items = shelf.items.map(({ site, id, url, attributes }) => {
      const texts = Object.entries(attributes).filter(([, value]) => typeof value === "string");
      return { site, id, url, attributes: Object.fromEntries(texts) };
    });
    /** @type {Given} */
    const given = {
      origin: caller.origin,
      shelves: latest([...earlier.shelves, shelf.id], String, SHELVES_KEPT),
      items: latest([...earlier.items, ...items], ({ url }) => url, 3 * items.length + 50),
      wanted: latest([...earlier.wanted, ...shelf.wanted], String, WANTED_KEPT),
    };
    await keepForTab(caller.tabId, "given", given);
    return shelf;
  });
}

/**
 * The last of a list, without repeats.
 * @template Entry
 * @param {Entry[]} entries
 * @param {(entry: Entry) => string} keyOf
 * @param {number} most
 */
function latest(entries, keyOf, most) {
  const byKey = new Map(entries.toReversed().map((entry) => [keyOf(entry), entry]));
  return [...byKey.values()].slice(0, most).reverse();
}

/** @param {string} id */
function shelfPath(id) {
  return `/v1/shelves/${encodeURIComponent(id)}`;
}

/**
 * @param {Caller} caller
 * @param {{url: string, html: string}} details
 */
export async function restock(caller, { url, html }) {
  const request = { url: ownAddress(caller, url), html, wait: false, remember: !caller.private };
  return handOver(caller, await call("POST", "/v1/recommend", request));
}

/**
 * A first list from the shelf's markup alone, which fetches and stores nothing. Null without rules.
 * @param {Caller} caller
 * @param {{url: string, html: string}} details
 */
export async function sketch(caller, { url, html }) {
  const stored = await call("GET", rulesPath(caller.host));
  if (!Object.keys(stored).length) return null;
  const rules = { ...stored, budget: 0 };
  const request = { url: ownAddress(caller, url), html, rules, wait: false, remember: false };
  return handOver(caller, await call("POST", "/v1/recommend", request));
}

/**
 * @param {Caller} caller
 * @param {{shelf: string}} details
 */
export async function poll(caller, { shelf }) {
  await ownShelf(caller, shelf);
  return handOver(caller, await call("GET", shelfPath(shelf)));
}

/**
 * @param {Caller} caller
 * @param {{shelf: string}} details
 */
export async function cancel(caller, { shelf }) {
  await ownShelf(caller, shelf);
  await call("DELETE", shelfPath(shelf));
}

/**
 * @param {Caller} caller
 * @param {{shelf: string, page: Fetched}} details
 */
export async function deliver(caller, { shelf, page }) {
  const { wanted } = await ownShelf(caller, shelf);
  if (!wanted.includes(page.url)) throw refusal("This tab's shelf did not ask for that page.");
  await call("POST", "/v1/pages", { ...page, remember: !caller.private });
}

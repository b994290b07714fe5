// Requests about a tab's shelf: start a search, poll it, cancel it, and post pages fetched for it.

import { rulesPath, shelfPath } from "../shared/client.js";
import { get, remove, send } from "./api.js";
import { forbidden, requireOwnShelf, requireOwnUrl, sentTo } from "./sender.js";
import { setTabValue } from "./tab-storage.js";

/** @import { Found, PostedPage, Shelf } from "reshelf-api" */
/** @import { Sender, SentToTab } from "./sender.js" */

const SHELVES_KEPT = 3;
const WANTED_KEPT = 20;

/**
 * Records what is sent to the tab. Earlier items are kept, as they may still be displayed.
 * @param {Sender} sender
 * @param {Shelf} shelf
 */
function recordSent(sender, shelf) {
  return navigator.locks.request(`given/${sender.tabId}`, async () => {
    const earlier = await sentTo(sender);
    const items = shelf.items.map(({ site, id, url, attributes }) => {
      const texts = Object.entries(attributes).filter(([, value]) => typeof value === "string");
      return { site, id, url, attributes: Object.fromEntries(texts) };
    });
    /** @type {SentToTab} */
    const given = {
      origin: sender.origin,
      shelves: latest([...earlier.shelves, shelf.id], String, SHELVES_KEPT),
      items: latest([...earlier.items, ...items], ({ url }) => url, 3 * items.length + 50),
      wanted: latest([...earlier.wanted, ...shelf.wanted], String, WANTED_KEPT),
    };
    await setTabValue(sender.tabId, "given", given);
    return shelf;
  });
}

/**
 * The last `most` entries of a list, without duplicates.
 * @template Entry
 * @param {Entry[]} entries
 * @param {(entry: Entry) => string} keyOf
 * @param {number} most
 */
function latest(entries, keyOf, most) {
  const byKey = new Map(entries.toReversed().map((entry) => [keyOf(entry), entry]));
  return [...byKey.values()].slice(0, most).reverse();
}

/**
 * @param {Sender} sender
 * @param {{url: string, html: string}} details
 */
export async function restock(sender, { url, html }) {
  const request = { url: requireOwnUrl(sender, url), html, wait: false, remember: !sender.private };
  return recordSent(sender, await send("POST", "/v1/recommend", request));
}

/**
 * A first list from the shelf's markup alone, which fetches and stores nothing. Null without rules.
 * @param {Sender} sender
 * @param {{url: string, html: string}} details
 */
export async function sketch(sender, { url, html }) {
  const stored = await get(rulesPath(sender.host));
  if (!Object.keys(stored).length) return null;
  const rules = { ...stored, budget: 0 };
  const request = { url: requireOwnUrl(sender, url), html, rules, wait: false, remember: false };
  return recordSent(sender, await send("POST", "/v1/recommend", request));
}

/**
 * @param {Sender} sender
 * @param {{shelf: string}} details
 */
export async function poll(sender, { shelf }) {
  await requireOwnShelf(sender, shelf);
  return recordSent(sender, await get(shelfPath(shelf)));
}

/**
 * @param {Sender} sender
 * @param {{shelf: string}} details
 */
export async function cancel(sender, { shelf }) {
  await requireOwnShelf(sender, shelf);
  await remove(shelfPath(shelf));
}

/**
 * @param {Sender} sender
 * @param {{shelf: string, page: PostedPage}} details
 */
export async function deliver(sender, { shelf, page }) {
  const { wanted } = await requireOwnShelf(sender, shelf);
  if (!wanted.includes(page.url)) throw forbidden("This tab's shelf did not ask for that page.");
  await send("POST", "/v1/pages", { ...page, remember: !sender.private });
}

/**
 * What the finder makes of an item's page on which the scraper finds no shelf. Nothing is stored.
 * @param {Sender} sender
 * @param {{url: string, html: string}} details
 * @returns {Promise<Found>}
 */
export function findLostShelf(sender, { url, html }) {
  return send("POST", "/v1/finder", { url: requireOwnUrl(sender, url), html });
}

// Requests about a tab's shelf: start a search, poll it, cancel it, and post pages fetched for it.

import { shelfPath } from "../shared/client.js";
import { get, remove, rulesInForce, send } from "./api.js";
import { forbidden, recordSent, requireOwnShelf, requireOwnUrl } from "./sender.js";

/** @import { Found, Item, PostedPage, Shelf } from "reshelf-api" */
/** @import { Sender } from "./sender.js" */

/**
 * @param {Sender} sender
 * @param {Shelf} shelf
 */
function recordShelf(sender, shelf) {
  // The reply need not wait for this, because whatever reads the record does.
  recordSent(sender, { items: shelf.items, shelves: [shelf.id], wanted: shelf.wanted });
  return shelf;
}

/**
 * @param {Sender} sender
 * @param {{url: string, html: string}} details
 */
export async function restock(sender, { url, html }) {
  const request = { url: requireOwnUrl(sender, url), html, wait: false, remember: !sender.private };
  return recordShelf(sender, await send("POST", "/v1/recommend", request));
}

/**
 * A first list from the shelf's markup alone, which fetches and stores nothing. Null without rules.
 * @param {Sender} sender
 * @param {{url: string, html: string}} details
 */
export async function preview(sender, { url, html }) {
  const inForce = await rulesInForce(sender.host);
  if (!Object.keys(inForce).length) return null;
  const rules = { ...inForce, budget: 0 };
  const request = { url: requireOwnUrl(sender, url), html, rules, wait: false, remember: false };
  return recordShelf(sender, await send("POST", "/v1/recommend", request));
}

/**
 * @param {Sender} sender
 * @param {{shelf: string}} details
 */
export async function poll(sender, { shelf }) {
  await requireOwnShelf(sender, shelf);
  return recordShelf(sender, await get(shelfPath(shelf)));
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
  return send("POST", "/v1/finder", { url: requireOwnUrl(sender, url), html, feed: false });
}

/**
 * Whether a list that the tab has mixed from two of the service's still keeps every quota.
 * @param {Sender} sender
 * @param {{items: Item[], seed: Item | null}} details
 */
export async function meetsRules(sender, { items, seed }) {
  const { quotas } = await rulesInForce(sender.host);
  const valuesOf = (/** @type {Item} */ { id, title, attributes }) => ({
    ...attributes,
    id,
    title,
  });
  const reply = await send("POST", "/v1/rerank", {
    rules: { k: items.length, quotas },
    candidates: items.map((item) => ({ id: item.url, score: 1, attributes: valuesOf(item) })),
    seed: seed && valuesOf(seed),
  });
  return reply.items.length === items.length && !reply.unmet.length && !reply.notices.length;
}

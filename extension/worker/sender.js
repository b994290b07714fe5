// Checks on messages from content scripts. They run in untrusted pages, so the worker relies on
// the browser's account of the sender, never on the message.

import { CodedError } from "../shared/errors.js";
import { isSwitchedOn } from "./permissions.js";
import { getTabValue, setTabValue } from "./tab-storage.js";

/** @import { Item } from "reshelf-api" */

/** @typedef {{tabId: number, origin: string, host: string, private: boolean}} Sender */

/**
 * @typedef {object} SentToTab what the service recently sent to a tab, and so what it may act on
 * @property {string} origin
 * @property {Pick<Item, "site" | "id" | "url" | "attributes">[]} items
 * @property {string[]} shelves
 * @property {string[]} wanted
 */

const SHELVES_KEPT = 3;
const WANTED_KEPT = 20;
const ITEMS_KEPT = 200;

/** @param {string} message */
export function forbidden(message) {
  return new CodedError("forbidden", message);
}

/**
 * @param {chrome.runtime.MessageSender} sender
 * @returns {Promise<Sender>}
 */
export async function verifySender({ tab, frameId, url }) {
  const { origin, host, protocol } = new URL(url ?? "about:blank");
  if (tab?.id === undefined || frameId !== 0 || !/^https?:$/.test(protocol)) {
    throw forbidden("Only a tab's own page may ask.");
  }
  if (!(await isSwitchedOn(host))) throw new CodedError("off", "Reshelf is off on this site.");
  return { tabId: tab.id, origin, host, private: tab.incognito };
}

/**
 * @param {Sender} sender
 * @param {string} url
 */
export function requireOwnUrl(sender, url) {
  if (URL.parse(url)?.origin !== sender.origin) throw forbidden("That is another site's address.");
  return url;
}

/**
 * @param {Sender} sender
 * @returns {Promise<SentToTab>}
 */
async function readSent({ tabId, origin }) {
  const sent = await getTabValue(tabId, "sent");
  return sent?.origin === origin ? sent : { origin, items: [], shelves: [], wanted: [] };
}

/**
 * What the tab has been sent, once any `recordSent` that is under way has ended.
 * @param {Sender} sender
 */
export async function sentTo(sender) {
  return navigator.locks.request(`sent/${sender.tabId}`, () => readSent(sender));
}

/**
 * Records what is sent to the tab. Earlier items are kept, as they may still be displayed.
 * @param {Sender} sender
 * @param {{items: Item[], shelves?: string[], wanted?: string[]}} reply
 */
export function recordSent(sender, { items, shelves = [], wanted = [] }) {
  return navigator.locks.request(`sent/${sender.tabId}`, async () => {
    const earlier = await readSent(sender);
    const brief = items.map(({ site, id, url, attributes }) => ({ site, id, url, attributes }));
    /** @type {SentToTab} */
    const sent = {
      origin: sender.origin,
      shelves: latest([...earlier.shelves, ...shelves], String, SHELVES_KEPT),
      items: latest([...earlier.items, ...brief], ({ url }) => url, items.length + ITEMS_KEPT),
      wanted: latest([...earlier.wanted, ...wanted], String, WANTED_KEPT),
    };
    await setTabValue(sender.tabId, "sent", sent);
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
  const byKey = new Map();
  for (const entry of entries.toReversed()) {
    if (!byKey.has(keyOf(entry))) byKey.set(keyOf(entry), entry);
  }
  return [...byKey.values()].slice(0, most).reverse();
}

/**
 * @param {Sender} sender
 * @param {string} id
 */
export async function requireOwnShelf(sender, id) {
  const sent = await sentTo(sender);
  if (!sent.shelves.includes(id)) throw forbidden("That is not this tab's shelf.");
  return sent;
}

/** @param {Sender} sender */
export function requireNotPrivate(sender) {
  if (sender.private) throw forbidden("Nothing is recorded from a private window.");
}

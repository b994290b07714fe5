// A content script lives in a stranger's page, so the worker believes only what the browser says
// of it.

import { Failure } from "../shared/errors.js";
import { isSwitchedOn } from "./permissions.js";
import { recallForTab } from "./tab-storage.js";

/** @typedef {{tabId: number, origin: string, host: string, private: boolean}} Caller */

/**
 * @typedef {object} Given what a tab has lately had from the service
 * @property {string} origin
 * @property {Pick<import("../shared/types.js").Item, "site" | "id" | "url" | "attributes">[]} items
 * @property {string[]} shelves
 * @property {string[]} wanted
 */

/** @param {string} message */
export function refusal(message) {
  return new Failure("forbidden", message);
}

/**
 * @param {chrome.runtime.MessageSender} sender
 * @returns {Promise<Caller>}
 */
export async function callerOf({ tab, frameId, url }) {
  const { origin, host, protocol } = new URL(url ?? "about:blank");
  if (tab?.id === undefined || frameId !== 0 || !/^https?:$/.test(protocol)) {
    throw refusal("Only a tab's own page may ask.");
  }
  if (!(await isSwitchedOn(host))) throw new Failure("off", "Reshelf is off on this site.");
  return { tabId: tab.id, origin, host, private: tab.incognito };
}

/**
 * @param {Caller} caller
 * @param {string} url
 */
export function ownAddress(caller, url) {
  if (URL.parse(url)?.origin !== caller.origin) throw refusal("That is another site's address.");
  return url;
}

/**
 * @param {Caller} caller
 * @returns {Promise<Given>}
 */
export async function givenTo({ tabId, origin }) {
  const given = await recallForTab(tabId, "given");
  return given?.origin === origin ? given : { origin, items: [], shelves: [], wanted: [] };
}

/**
 * @param {Caller} caller
 * @param {string} id
 */
export async function ownShelf(caller, id) {
  const given = await givenTo(caller);
  if (!given.shelves.includes(id)) throw refusal("That is not this tab's shelf.");
  return given;
}

/** @param {Caller} caller */
export function mayRecord(caller) {
  if (caller.private) throw refusal("Nothing is recorded from a private window.");
}

// What the service knows of a tab's address and site.

import { codeOf } from "../shared/errors.js";
import { messageOf } from "../shared/dom.js";
import { call, lookUp, rulesPath, serviceAddress, siteAt, withQuery } from "./api.js";
import { recallForTab } from "./tab-storage.js";
import { keep, recall } from "./private-storage.js";
import { ownAddress } from "./sender.js";

/** @import { Caller } from "./sender.js" */

/**
 * @typedef {object} Place
 * @property {string} url canonical
 * @property {string | null} id
 * @property {string} shelf
 * @property {string} card
 * @property {{code: string, message: string}} [trouble] why the service could not be asked
 */

/**
 * @param {Caller} caller
 * @param {{url: string}} details
 * @returns {Promise<Place | null>}
 */
export async function locate(caller, { url }) {
  const path = withQuery("/v1/locate", { url: ownAddress(caller, url) });
  if (URL.parse(await serviceAddress())?.origin === caller.origin) return null;
  // The last selectors are kept so that the page can say, at its shelf, that the service is down.
  const key = `selectors/${caller.host}`;
  try {
    const place = await lookUp(path);
    if (place && !caller.private) keep(key, { shelf: place.shelf, card: place.card });
    return place;
  } catch (error) {
    const selectors = await recall(key);
    if (!selectors) throw error;
    const trouble = { code: codeOf(error), message: messageOf(error) };
    return { ...selectors, url, id: null, trouble };
  }
}

/**
 * @param {Caller} caller
 * @returns {Promise<{hide: string[], unchecked: boolean, revision: string, teach: boolean}>}
 */
export async function describeSite(caller) {
  const teach = (await recallForTab(caller.tabId, "teach")) === caller.origin;
  const site = await siteAt(caller.host);
  const rules = site && (await call("GET", rulesPath(site.site)));
  const text = new TextEncoder().encode(JSON.stringify([rules, site?.fetch_in_browser]));
  const revision = new Uint8Array(await crypto.subtle.digest("SHA-256", text)).join();
  return {
    hide: site?.hide ?? [],
    unchecked: Boolean(site?.bundled && !site.checked),
    revision,
    teach,
  };
}

/**
 * @param {Caller} caller
 * @param {{url: string}} details
 */
export async function reportVisit(caller, { url }) {
  if (!caller.private) await call("POST", "/v1/history", { url: ownAddress(caller, url) });
}

/** @param {Caller} caller */
export async function openPopup(caller) {
  const inTab = () => chrome.tabs.create({ url: `/pages/popup.html?tab=${caller.tabId}` });
  await chrome.action.openPopup().catch(inTab);
}

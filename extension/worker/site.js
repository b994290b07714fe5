// What the service knows of a tab's address and site.

import { sitePath, withQuery } from "../shared/client.js";
import { codeOf, messageOf } from "../shared/errors.js";
import { get, isServiceOrigin, nullIfNotFound, rulesInForce, send, siteAt } from "./api.js";
import { getStored, setStored } from "./private-storage.js";
import { requireOwnUrl } from "./sender.js";
import { deleteTabValues, getTabValue, setTabValue } from "./tab-storage.js";

/** @import { Location } from "reshelf-api" */
/** @import { Sender } from "./sender.js" */

/**
 * `failure` is set when the service could not be asked, and the selectors are the last known ones.
 * @typedef {Omit<Location, "site"> & {failure?: {code: string, message: string}}} PageLocation
 */

/**
 * @param {Sender} sender
 * @param {{url: string}} details
 * @returns {Promise<PageLocation | null>}
 */
export async function locate(sender, { url }) {
  const path = withQuery("/v1/locate", { url: requireOwnUrl(sender, url) });
  if (await isServiceOrigin(sender.origin)) return null;
  // Selectors are stored so that, if the service is down, we can still find the shelf and say so.
  const key = `selectors/${sender.host}`;
  try {
    const located = await get(path).catch(nullIfNotFound);
    if (located && !sender.private) setStored(key, { shelf: located.shelf, card: located.card });
    return located;
  } catch (error) {
    const selectors = await getStored(key);
    if (!selectors) throw error;
    const failure = { code: codeOf(error), message: messageOf(error) };
    return { ...selectors, url, id: null, failure };
  }
}

/**
 * `revision` changes whenever the site's rules or settings do.
 * @param {Sender} sender
 */
export async function describeSite(sender) {
  const site = await siteAt(sender.host);
  const rules =
    site && (await Promise.all([rulesInForce(site.site), get(`${sitePath(site.site)}/feeds`)]));
  const text = new TextEncoder().encode(JSON.stringify([rules, site?.fetch_in_browser]));
  const revision = new Uint8Array(await crypto.subtle.digest("SHA-256", text)).join();
  return {
    hide: site?.hide ?? [],
    unchecked: Boolean(site?.bundled && !site.checked),
    revision,
    picker: await takePickerRequest(sender),
  };
}

/**
 * What the reader asked for with "Use Reshelf here". The request is given out once, so that the
 * dialog does not open again on the next page.
 * @param {Sender} sender
 * @returns {Promise<{feed?: boolean} | null>}
 */
async function takePickerRequest({ tabId, origin }) {
  const asked = await getTabValue(tabId, "pickerRequest");
  if (asked?.origin !== origin) return null;
  await deleteTabValues(tabId, "pickerRequest");
  await setTabValue(tabId, "pickerOpen", origin);
  return { feed: asked.feed };
}

/**
 * @param {Sender} sender
 * @param {{url: string}} details
 */
export async function reportVisit(sender, { url }) {
  if (!sender.private) await send("POST", "/v1/history", { url: requireOwnUrl(sender, url) });
}

/** @param {Sender} sender */
export async function openPopup(sender) {
  const inTab = () => chrome.tabs.create({ url: `/pages/popup.html?tab=${sender.tabId}` });
  await chrome.action.openPopup().catch(inTab);
}

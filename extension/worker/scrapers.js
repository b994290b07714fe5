// "Use Reshelf here": a tab may make these requests only after the reader starts it in the popup.

import { get, send } from "./api.js";
import { forbidden, requireNotPrivate, requireOwnUrl } from "./sender.js";
import { deleteTabValues, getTabValue } from "./tab-storage.js";

/** @import { Found, PageToDraft } from "reshelf-api" */
/** @import { Sender } from "./sender.js" */

/**
 * @param {Sender} sender
 * @param {PageToDraft} request
 */
async function checkRequest(sender, { url, html, card, feed }) {
  requireNotPrivate(sender);
  if ((await getTabValue(sender.tabId, "pickerOpen")) !== sender.origin) {
    throw forbidden("Start this from Reshelf's toolbar button.");
  }
  if ((await get("/v1/feeds", { url: requireOwnUrl(sender, url) })).private) {
    throw forbidden("Reshelf does not read cart, order or account pages.");
  }
  return { url, html, card, feed };
}

/**
 * @param {Sender} sender
 * @param {PageToDraft} request
 * @returns {Promise<Found>}
 */
export async function guessShelf(sender, request) {
  return send("POST", "/v1/finder", await checkRequest(sender, request));
}

/**
 * @param {Sender} sender
 * @param {PageToDraft} request
 */
export async function saveScraper(sender, request) {
  const replace = Boolean(request.replace);
  await send("POST", "/v1/scrapers", { ...(await checkRequest(sender, request)), replace });
}

/** @param {Sender} sender */
export function closePicker(sender) {
  return deleteTabValues(sender.tabId, "pickerOpen");
}

// Block, label and "seen it", on an item of the tab's own shelf. Each can be undone.

import { rulesPath, withQuery } from "../shared/client.js";
import { get, send, siteAt } from "./api.js";
import { forbidden, requireNotPrivate, requireOwnShelf, sentTo } from "./sender.js";
import { deleteTabValues, getTabValue, setTabValue } from "./tab-storage.js";

/** @import { Sender } from "./sender.js" */

/** @typedef {{item: string}} Target the item is named by its address */
/** @typedef {{call: [method: string, path: string, body?: unknown]}} Undo */

/**
 * @param {Sender} sender
 * @param {Target} target
 */
async function requireOwnItem(sender, { item }) {
  requireNotPrivate(sender);
  const found = (await sentTo(sender)).items.find(({ url }) => url === item);
  if (!found) throw forbidden("That item is not on this tab's shelf.");
  return found;
}

/**
 * @param {Awaited<ReturnType<typeof requireOwnItem>>} item
 * @param {string} attribute
 */
function keyOf(item, attribute) {
  const key = attribute === "id" ? item.id : item.attributes[attribute];
  if (typeof key !== "string") throw forbidden(`That item has no ${attribute}.`);
  return key;
}

/**
 * @param {Sender} sender
 * @param {Undo} undo
 */
function offerUndo(sender, undo) {
  return setTabValue(sender.tabId, `undo/${sender.origin}`, undo);
}

/**
 * @param {Sender} sender
 * @param {Target & {attribute: string}} details
 */
export async function block(sender, { attribute, ...target }) {
  const value = keyOf(await requireOwnItem(sender, target), attribute);
  const site = (await siteAt(sender.host))?.site ?? sender.host;
  const path = `${rulesPath(site)}/blocks`;
  await send("POST", path, { attribute, value });
  await offerUndo(sender, { call: ["DELETE", withQuery(path, { attribute, value })] });
}

/**
 * @param {Sender} sender
 * @param {Target} target
 */
export async function markSeen(sender, target) {
  const { url } = await requireOwnItem(sender, target);
  const { undo } = await send("POST", "/v1/history", { url, state: "finished" });
  await offerUndo(sender, { call: ["POST", "/v1/history/undo", undo] });
}

/**
 * @param {Sender} sender
 * @param {Target & {on: string, name: string, value: string | boolean}} details
 */
export async function label(sender, { on, name, value, ...target }) {
  const item = await requireOwnItem(sender, target);
  const which = { site: item.site, on, key: keyOf(item, on), name };
  const given = typeof value === "string" ? { typed: value } : { value };
  const { previous } = await send("PUT", "/v1/labels", { ...which, ...given });
  await offerUndo(sender, {
    call: previous
      ? ["PUT", "/v1/labels", { ...which, value: previous.value }]
      : ["DELETE", withQuery("/v1/labels", which)],
  });
}

/**
 * Lets in the items that a quota could not be checked for.
 * @param {Sender} sender
 * @param {{shelf: string, quota: number}} details
 */
export async function allowUnknown(sender, { shelf, quota }) {
  requireNotPrivate(sender);
  await requireOwnShelf(sender, shelf);
  const path = rulesPath(sender.host);
  await send("POST", `${path}/quotas/${Number(quota)}/allow-unknown`);
  // The quotas for all sites are numbered after the site's own.
  const { quotas: own = [] } = await get(path);
  const changed = quota < own.length ? path : rulesPath("*");
  await offerUndo(sender, { call: ["POST", `${changed}/undo`] });
}

/** @param {Sender} sender */
export async function undo(sender) {
  /** @type {Undo | undefined} */
  const last = await getTabValue(sender.tabId, `undo/${sender.origin}`);
  if (!last) throw forbidden("There is nothing to undo.");
  await send(...last.call);
  await deleteTabValues(sender.tabId, "undo/");
}

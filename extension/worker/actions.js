// Block, label and "seen it", on an item of the tab's own page. Each can be undone.

import { ALL_SITES, rulesPath, sitePath, withQuery } from "../shared/client.js";
import { many } from "../shared/words.js";
import { get, send, siteAt } from "./api.js";
import { forbidden, requireNotPrivate, requireOwnShelf, sentTo } from "./sender.js";
import { deleteTabValues, getTabValue, setTabValue } from "./tab-storage.js";

/** @import { Sender } from "./sender.js" */

/** @typedef {{item: string}} Target the item is named by its address */
/** @typedef {[method: string, path: string, body?: unknown]} Call */

/**
 * @param {Sender} sender
 * @param {Target} target
 */
async function requireOwnItem(sender, { item }) {
  requireNotPrivate(sender);
  const found = (await sentTo(sender)).items.find(({ url }) => url === item);
  if (!found) throw forbidden("That item is not on this tab's page.");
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
 * @param {Call[]} calls that take the action back
 */
function offerUndo(sender, ...calls) {
  return setTabValue(sender.tabId, `undo/${sender.origin}`, calls);
}

/**
 * @param {Sender} sender
 * @param {Target & {attribute: string, name: string}} details `name` picks one of several makers
 */
export async function block(sender, { attribute, name, ...target }) {
  const item = await requireOwnItem(sender, target);
  const { [attribute]: makers, [`${attribute}_aliases`]: aliases } = item.attributes;
  // With its handle and id, a channel stays blocked when it changes its name.
  const values =
    Array.isArray(makers) && makers.includes(name)
      ? [name]
      : [keyOf(item, attribute), ...many(aliases).map(String)];
  const site = (await siteAt(sender.host))?.site ?? sender.host;
  const path = `${rulesPath(site)}/blocks`;
  for (const value of values) await send("POST", path, { attribute, value });
  /** @type {Call[]} */
  const calls = values.map((value) => ["DELETE", withQuery(path, { attribute, value })]);
  await offerUndo(sender, ...calls);
}

/**
 * @param {Sender} sender
 * @param {Target} target
 */
export async function markSeen(sender, target) {
  const { url } = await requireOwnItem(sender, target);
  const { undo } = await send("POST", "/v1/history", { url, state: "finished" });
  await offerUndo(sender, ["POST", "/v1/history/undo", undo]);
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
  await offerUndo(
    sender,
    previous
      ? ["PUT", "/v1/labels", { ...which, value: previous.value }]
      : ["DELETE", withQuery("/v1/labels", which)],
  );
}

/**
 * @param {Sender} sender
 * @param {Target & {name: string, value: boolean, title: string | null}} details
 */
export async function correct(sender, { name, value, title, ...target }) {
  const { url, attributes } = await requireOwnItem(sender, target);
  const correction = { url, name, value, title, attributes };
  const { previous } = await send("PUT", "/v1/corrections", correction);
  await offerUndo(
    sender,
    previous === null
      ? ["DELETE", withQuery("/v1/corrections", { url, name })]
      : ["PUT", "/v1/corrections", { ...correction, value: previous }],
  );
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
  const changed = quota < own.length ? path : rulesPath(ALL_SITES);
  await offerUndo(sender, ["POST", `${changed}/undo`]);
}

/**
 * @param {Sender} sender
 * @param {{name: string}} details
 */
export async function switchFeedOff(sender, { name }) {
  requireNotPrivate(sender);
  const path = `${sitePath(sender.host)}/feeds/${encodeURIComponent(name)}`;
  await send("PUT", path, { on: false });
  await offerUndo(sender, ["PUT", path, { on: true }]);
}

/** @param {Sender} sender */
export async function undo(sender) {
  /** @type {Call[] | undefined} */
  const last = await getTabValue(sender.tabId, `undo/${sender.origin}`);
  if (!last) throw forbidden("There is nothing to undo.");
  for (const call of last) await send(...call);
  await deleteTabValues(sender.tabId, "undo/");
}

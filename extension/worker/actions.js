// Block, label and "seen it", on an item of the tab's own shelf. Each can be undone.

import { many } from "../shared/words.js";
import { call, rulesPath, siteAt, withQuery } from "./api.js";
import { forgetForTab, keepForTab, recallForTab } from "./tab-storage.js";
import { givenTo, mayRecord, refusal } from "./sender.js";

/** @import { Quota, Rules, Scalar } from "../shared/types.js" */
/** @import { Caller } from "./sender.js" */

/** @typedef {{item: string}} Target the item is named by its address */
/** @typedef {{site: string, attribute: string, value: string}} Block */
/** @typedef {{unblock: Block} | {call: [method: string, path: string, body?: unknown]}} Undo */

/**
 * @param {Caller} caller
 * @param {Target} target
 */
async function ownItem(caller, { item }) {
  mayRecord(caller);
  const found = (await givenTo(caller)).items.find(({ url }) => url === item);
  if (!found) throw refusal("That item is not on this tab's shelf.");
  return found;
}

/**
 * @param {Awaited<ReturnType<typeof ownItem>>} item
 * @param {string} attribute
 */
function keyOf(item, attribute) {
  const key = attribute === "id" ? item.id : item.attributes[attribute];
  if (typeof key !== "string") throw refusal(`That item has no ${attribute}.`);
  return key;
}

/**
 * @param {Caller} caller
 * @param {Undo} undo
 */
function offerUndo(caller, undo) {
  return keepForTab(caller.tabId, `undo/${caller.origin}`, undo);
}

/**
 * Adds a value to the one rule that lists an attribute's blocked values, or takes it out.
 * @param {Block} block
 * @param {boolean} blocked
 */
function setBlocked({ site, attribute, value }, blocked) {
  const isTheList = (/** @type {Quota} */ quota) =>
    quota.attribute === attribute &&
    quota.at_most === 0 &&
    Object.keys(quota).sort().join() === "at_most,attribute,is";
  return navigator.locks.request("rules", async () => {
    /** @type {Rules} */
    const { quotas = [], ...others } = await call("GET", rulesPath(site));
    const list = quotas.find(isTheList) ?? { attribute, is: [], at_most: 0 };
    if (!quotas.includes(list)) quotas.push(list);
    /** @type {Scalar[]} */
    const values = many(list.is).filter((other) => other !== value);
    list.is = blocked ? [...values, value] : values;
    if (!list.is.length) quotas.splice(quotas.indexOf(list), 1);
    await call("PUT", rulesPath(site), quotas.length ? { ...others, quotas } : others);
  });
}

/**
 * @param {Caller} caller
 * @param {Target & {attribute: string}} details
 */
export async function block(caller, { attribute, ...target }) {
  const value = keyOf(await ownItem(caller, target), attribute);
  const site = (await siteAt(caller.host))?.site ?? caller.host;
  await setBlocked({ site, attribute, value }, true);
  await offerUndo(caller, { unblock: { site, attribute, value } });
}

/**
 * @param {Caller} caller
 * @param {Target} target
 */
export async function markSeen(caller, target) {
  const { url } = await ownItem(caller, target);
  const { previous } = await call("POST", "/v1/history", { url, state: "finished" });
  await offerUndo(caller, {
    call: previous
      ? ["PUT", "/v1/history", { url, state: previous.state, rating: previous.rating }]
      : ["DELETE", withQuery("/v1/history", { url })],
  });
}

/**
 * @param {Caller} caller
 * @param {Target & {on: string, name: string, value: string | boolean}} details
 */
export async function label(caller, { on, name, value, ...target }) {
  const item = await ownItem(caller, target);
  const which = { site: item.site, on, key: keyOf(item, on), name };
  /** @type {{on: string, key: string, value: unknown}[]} */
  const labels = await call("GET", withQuery("/v1/labels", { site: item.site, name }));
  const previous = labels.find((other) => other.on === on && other.key === which.key);
  await call("PUT", "/v1/labels", { ...which, value });
  await offerUndo(caller, {
    call: previous
      ? ["PUT", "/v1/labels", { ...which, value: previous.value }]
      : ["DELETE", withQuery("/v1/labels", which)],
  });
}

/** @param {Caller} caller */
export async function undo(caller) {
  /** @type {Undo | undefined} */
  const last = await recallForTab(caller.tabId, `undo/${caller.origin}`);
  if (!last) throw refusal("There is nothing to undo.");
  await ("unblock" in last ? setBlocked(last.unblock, false) : call(...last.call));
  await forgetForTab(caller.tabId, "undo/");
}

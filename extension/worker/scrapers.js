// "Use Reshelf here": open to a tab only after the reader has asked for it in the popup.

import { call } from "./api.js";
import { forgetForTab, recallForTab } from "./tab-storage.js";
import { mayRecord, ownAddress, refusal } from "./sender.js";

/** @import { Caller } from "./sender.js" */

/** @typedef {{url: string, html: string, card?: string, replace?: boolean}} Lesson */

/**
 * @typedef {object} Guess
 * @property {boolean} found
 * @property {string} shelf
 * @property {string} card
 * @property {import("../shared/types.js").Item[]} related
 */

/**
 * @param {Caller} caller
 * @param {Lesson} lesson
 */
async function allowed(caller, { url, html, card }) {
  mayRecord(caller);
  if ((await recallForTab(caller.tabId, "teach")) !== caller.origin) {
    throw refusal("Start this from Reshelf's toolbar button.");
  }
  return { url: ownAddress(caller, url), html, card };
}

/**
 * @param {Caller} caller
 * @param {Lesson} lesson
 * @returns {Promise<Guess>}
 */
export async function guessShelf(caller, lesson) {
  return call("POST", "/v1/finder", await allowed(caller, lesson));
}

/**
 * @param {Caller} caller
 * @param {Lesson} lesson
 */
export async function saveScraper(caller, lesson) {
  const replace = Boolean(lesson.replace);
  await call("POST", "/v1/scrapers", { ...(await allowed(caller, lesson)), replace });
}

/** @param {Caller} caller */
export function endLesson(caller) {
  return forgetForTab(caller.tabId, "teach");
}

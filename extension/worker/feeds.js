// Requests about a tab's feeds: which there are, and what the rules make of their cards.

import { get, isServiceOrigin, send } from "./api.js";
import { getStored, setStored } from "./private-storage.js";
import { recordSent, requireOwnUrl } from "./sender.js";

/** @import { FeedBatch, FeedsAt, JudgedFeed } from "reshelf-api" */
/** @import { Sender } from "./sender.js" */

/** @typedef {{url: string, lang: string, batch: FeedBatch}} CardsToJudge */

/**
 * The feeds at an address. The selector of the site's cards is stored for `cardsToVeil`.
 * @param {Sender} sender
 * @param {{url: string}} details
 * @returns {Promise<Pick<FeedsAt, "feeds" | "run" | "cards">>}
 */
export async function findFeeds(sender, { url }) {
  if (await isServiceOrigin(sender.origin)) return { feeds: [], run: 1, cards: "" };
  const key = `cards/${sender.host}`;
  const [found, last = ""] = await Promise.all([
    get("/v1/feeds", { url: requireOwnUrl(sender, url) }),
    getStored(key),
  ]);
  if (found.cards !== last && !sender.private) setStored(key, found.cards);
  return found;
}

/**
 * The page is held back until this answers, so the last known selector serves if there is one.
 * @param {Sender} sender
 * @param {{url: string}} details
 * @returns {Promise<string>}
 */
export async function cardsToVeil(sender, details) {
  return (await getStored(`cards/${sender.host}`)) || (await findFeeds(sender, details)).cards;
}

/**
 * @param {Sender} sender
 * @param {CardsToJudge} details
 * @returns {Promise<JudgedFeed>}
 */
export async function judgeCards(sender, { url, lang, batch }) {
  const request = { url: requireOwnUrl(sender, url), lang, batches: [batch] };
  return (await send("POST", "/v1/feeds", { ...request, remember: !sender.private })).feeds[0];
}

/**
 * Reads a card that the reader is about to act on, and lets the tab do so.
 * @param {Sender} sender
 * @param {CardsToJudge} details
 */
export async function readCard(sender, details) {
  await recordSent(sender, { items: (await judgeCards(sender, details)).items });
}

// What to tell the reader about a shelf: one short line, and the sentences behind it.

import { codeOf, messageOf } from "../shared/errors.js";

/** @import { Shelf } from "reshelf-api" */

/**
 * @typedef {object} Status
 * @property {string} line
 * @property {string[]} notes
 * @property {boolean} [failed] whether trying again might give a better list
 */

const STOP_CODES = ["robots", "budget"];

/** @type {Record<string, string>} */
const ERROR_LINES = {
  offline: "Service not running",
  slow: "Service not answering",
  unpaired: "Not paired",
  no_access: "No access to the service",
  scraper_broken: "Scraper broken",
  no_shelf: "Scraper broken",
  rate_limited: "The site asked us to wait",
  blocked: "The site blocked us",
  unreachable: "Could not reach the site",
  timeout: "The site did not answer",
  browser: "The site did not answer",
  site_failed: "Could not read the site",
  redirect: "Could not read the site",
  too_large: "Could not read the site",
};

/**
 * @param {unknown} error
 * @returns {Status}
 */
export function errorStatus(error) {
  const line = ERROR_LINES[codeOf(error)] ?? "Could not restock";
  return { line, notes: [messageOf(error)], failed: true };
}

/**
 * The line for a failure that cut the search short, if there was one.
 * @param {Shelf} shelf
 */
function failureOf({ notices, unmet }) {
  const codes = [...notices.map(({ code }) => code), ...unmet.map(({ reason }) => reason)];
  return codes.map((code) => ERROR_LINES[code]).find(Boolean);
}

/** @param {Shelf} shelf */
function lineFor(shelf) {
  const { items, original, unmet, complete, active, fetches } = shelf;
  const failure = failureOf(shelf);
  if (!complete && !shelf.refining) return fetches ? `Searching… ${fetches} read` : "Searching…";
  if (failure && complete) return failure;
  if (!active) return "No rules here yet";
  if (unmet.length) return `${unmet.length} ${unmet.length > 1 ? "rules" : "rule"} not met`;
  if (shelf.notices.some(({ code }) => code === "no_model")) return "A rule needs the model";
  if (!items.length) return "Nothing passes your rules";
  const originals = new Set(original.map(({ url }) => url));
  const added = items.filter(({ url }) => !originals.has(url)).length;
  const removed = original.length - (items.length - added);
  const changes = [added && `${added} added`, removed && `${removed} left out`].filter(Boolean);
  const unchecked = shelf.notices.some(({ code }) => code === "left_out");
  const hasUnusedRule = shelf.notices.some(({ code }) =>
    ["unknown_attribute", "topics"].includes(code),
  );
  const unchanged = hasUnusedRule ? "A rule does not apply" : "Meets your rules";
  return (changes.join(", ") || unchanged) + (unchecked ? " (some unchecked)" : "");
}

/**
 * @param {Shelf} shelf
 * @param {boolean} unchecked
 * @returns {Status}
 */
export function shelfStatus(shelf, unchecked) {
  // Why the search ended is shown only if there is no other note, as those already say it.
  const problems = [
    ...shelf.unmet,
    ...shelf.notices.filter(({ code }) => !STOP_CODES.includes(code)),
  ];
  const shown = !shelf.complete ? [] : problems.length ? problems : shelf.notices;
  const notes = new Set(shown.map(({ text }) => text));
  if (unchecked) notes.add("This site's scraper has not been checked against a saved page.");
  return {
    line: lineFor(shelf),
    notes: [...notes],
    failed: shelf.complete && Boolean(failureOf(shelf)),
  };
}

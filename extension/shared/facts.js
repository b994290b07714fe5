import { MAKERS, POPULARITY } from "./attributes.js";
import { describeFact, many, nameOf } from "./words.js";

/** @import { Item } from "reshelf-api" */

/** What cards print when no rule asks for more, in the order that they print it. */
export const USUAL_FACTS = [
  ...MAKERS,
  "year",
  "rating",
  "price",
  ...POPULARITY,
  "published",
  "duration",
  "genres",
];

/**
 * An item's attributes in words: the usual ones, then any others that `wanted` names.
 * @param {Item} item
 * @param {string[]} wanted
 * @returns {{name: string, text: string}[]}
 */
export function describeFacts({ attributes }, wanted) {
  const estimated = many(attributes.estimated);
  return [...new Set([...USUAL_FACTS, ...wanted])]
    .filter((name) => name !== "year" || !attributes.published)
    .filter((name) => name in attributes && name !== "estimated" && !/(^|_)id$/.test(name))
    .map((name) => {
      const value = attributes[name];
      let text = describeFact(name, value);
      if (text && typeof value === "string" && !USUAL_FACTS.includes(name)) {
        text = `${nameOf(name)}: ${text}`;
      }
      return { name, text: text && estimated.includes(name) ? `${text} (estimate)` : text };
    })
    .filter(({ text }) => text);
}

/** @param {{id: string | null, url: string, title: string | null}} item */
export function titleOf({ title, id, url }) {
  return title ?? id ?? url;
}

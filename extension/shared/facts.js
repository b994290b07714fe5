import { MAKERS, POPULARITY } from "./attributes.js";
import { describeFact, describePrice, describeRoughDate, many, nameOf } from "./words.js";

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
 * One attribute, with the precision or currency that the site gave.
 * @param {string} name
 * @param {NonNullable<Item["attributes"]>} attributes
 */
function describeAsGiven(name, attributes) {
  const { [name]: value, [`${name}_precision`]: precision, currency } = attributes;
  if (typeof value === "string" && typeof precision === "string") {
    return describeRoughDate(value, precision);
  }
  if (name === "price" && typeof value === "number" && typeof currency === "string") {
    return describePrice(value, currency);
  }
  return describeFact(name, value);
}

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
    .filter((name) => name !== "currency" && !name.endsWith("_precision"))
    .map((name) => {
      const value = attributes[name];
      let text = describeAsGiven(name, attributes);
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

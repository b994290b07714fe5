/** @import { Attribute, Condition, Site } from "./types.js" */
/** @import { Test } from "./words.js" */

/** Names that mean "who made it" and "how popular it is", the likeliest first. */
export const MAKERS = ["channel", "artist", "author", "developer", "brand", "director", "domain"];
export const POPULARITY = [
  "views",
  "votes",
  "listeners",
  "ratings",
  "reviews",
  "members",
  "followers",
];

/**
 * The attributes that a rule can name on a site.
 * @param {Site} site
 * @returns {Attribute[]}
 */
export function attributesOf(site) {
  const always = ["title", "id"].map((name) => ({ name, kind: "text" }));
  const others = site.attributes.filter(({ name }) => name !== "estimated");
  return [...others, ...always.filter(({ name }) => !others.some((seen) => seen.name === name))];
}

/**
 * A rule may name an attribute that the site has not shown yet.
 * @param {Attribute[]} attributes
 * @param {string} name
 * @returns {Attribute}
 */
export function find(attributes, name) {
  return attributes.find((attribute) => attribute.name === name) ?? { name, kind: "unknown" };
}

/** @param {Attribute} attribute */
export function isOrdered({ kind }) {
  return !["text", "list", "flag", "unknown"].includes(kind);
}

/**
 * The tests that suit an attribute, the likeliest first.
 * @param {Attribute} attribute
 * @returns {Test[]}
 */
export function testsFor(attribute) {
  if (attribute.kind === "flag") return ["is"];
  if (attribute.name === "title") return ["contains", "is"];
  if (isOrdered(attribute)) return ["min", "max", "above", "below", "within", "is", "same"];
  return ["is", "contains", "same"];
}

/**
 * A middling value of the attribute, to two figures if it is a large number.
 * @param {Attribute} attribute
 */
export function middle({ median, kind, name }) {
  if (typeof median !== "number") return median ?? (kind === "date" ? "2020-01-01" : 0);
  if (kind === "year" || name === "year") return Math.round(median);
  return Number(median.toPrecision(2));
}

/**
 * A test with a value to start from.
 * @param {Attribute} attribute
 * @param {Test} test
 * @returns {Condition}
 */
export function startingTest(attribute, test = testsFor(attribute)[0]) {
  if (test === "same" || attribute.kind === "flag") return { [test]: true };
  if (test === "within") return { within: 5 };
  return { [test]: test === "is" || test === "contains" ? [] : middle(attribute) };
}

/** @import { Attribute, Site } from "./types.js" */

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

/**
 * A typical value of the attribute: its median, rounded to two figures unless it is a year.
 * @param {Attribute} attribute
 */
export function middle({ median, kind, name }) {
  if (typeof median !== "number") return median ?? (kind === "date" ? "2020-01-01" : 0);
  if (kind === "year" || name === "year") return Math.round(median);
  return Number(median.toPrecision(2));
}

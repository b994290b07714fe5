/** @import { Attribute } from "./types.js" */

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
 * @param {{attributes: Attribute[]}} site
 * @returns {Attribute[]}
 */
export function attributesOf(site) {
  const always = ["title", "id"].map((name) => ({ name, kind: "text" }));
  const others = site.attributes.filter(
    ({ name }) => name !== "estimated" && !name.endsWith("_aliases"),
  );
  return [...others, ...always.filter(({ name }) => !others.some((seen) => seen.name === name))];
}

/**
 * A rule may name an attribute that the site has not shown yet.
 * @param {Attribute[]} attributes
 * @param {string} name
 * @returns {Attribute}
 */
export function find(attributes, name) {
  const named = (/** @type {Attribute} */ each) => each.name.toLowerCase() === name.toLowerCase();
  return attributes.find(named) ?? { name, kind: "unknown" };
}

// Choosing the site and the attribute that a view is about.

import { attributeChoice, choice } from "/shared/editor/controls.js";
import { empty, labelled } from "./layout.js";
import { go, viewLink } from "./route.js";
import { get } from "./api.js";

/** @import { Attribute, Site } from "/shared/types.js" */
/** @import { Place } from "./route.js" */

/**
 * @typedef {object} UsedSite
 * @property {string} site
 * @property {string | null} scraper
 * @property {number} pages
 * @property {boolean} has_rules
 * @property {boolean} fetch_in_browser
 * @property {{state: string, text: string}} health
 */

const TELLING = ["genres", "category", "year", "channel", "author", "artist"];
let lastSite = "";

/**
 * Other views will open on this site.
 * @param {string} site
 * @returns {Promise<Site>}
 */
export function openSite(site) {
  lastSite = site;
  return get(`/v1/sites/${encodeURIComponent(site)}`);
}

/**
 * @param {Place} place
 * @param {string[]} sites
 * @param {string} chosen "" for all of them
 */
function siteChoice(place, sites, chosen) {
  /** @type {[string, string][]} */
  const options = [...new Set([...sites, chosen])].map((site) => [site, site || "All sites"]);
  const select = choice("Site", options, chosen, (site) => go(place.view, { site }));
  return labelled("Site", Object.assign(select, { id: "site" }));
}

/**
 * One site, which is null until the reader has used any.
 * @param {Place} place
 * @param {string[]} unused to offer as well
 */
export async function oneSite(place, unused = []) {
  /** @type {UsedSite[]} */
  const used = await get("/v1/sites");
  const names = [...used.filter(({ scraper }) => scraper).map(({ site }) => site), ...unused];
  const name = place.query.site ?? (names.includes(lastSite) ? lastSite : names.at(0));
  if (!name) return { site: null, picker: null };
  const site = await openSite(name);
  return { site, picker: siteChoice(place, names, site.site) };
}

/**
 * One site, or "" for all of them.
 * @param {Place} place
 */
export async function anySite(place) {
  /** @type {UsedSite[]} */
  const used = await get("/v1/sites");
  const site = place.query.site ?? "";
  const chosen = used.filter((each) => !site || each.site === site);
  return { site, chosen, picker: siteChoice(place, ["", ...used.map((each) => each.site)], site) };
}

export function noSiteYet() {
  return empty(
    "Reshelf has not read any site yet. Browse with the extension, or ",
    viewLink("paste an address", "compare"),
    ".",
  );
}

/**
 * The attributes worth charting, the most telling first.
 * @param {Site} site
 */
export function chartable({ attributes }) {
  const rank = (/** @type {Attribute} */ { name }) => [...TELLING, name].indexOf(name);
  return attributes
    .filter(({ coverage, name }) => coverage && !name.endsWith("_id"))
    .toSorted((a, b) => rank(a) - rank(b));
}

/**
 * @param {string} label
 * @param {Attribute[]} attributes
 * @param {string} chosen
 * @param {(name: string) => void} change
 */
export function attributePicker(label, attributes, chosen, change) {
  const select = attributeChoice(label, attributes, chosen, ({ name }) => change(name));
  return labelled(label, Object.assign(select, { id: "attribute" }));
}

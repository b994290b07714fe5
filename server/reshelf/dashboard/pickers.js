// Choosing the site and the attribute that a view is about.

import { ALL_SITES, sitePath } from "/shared/client.js";
import { attributeChoice, choice } from "/shared/editor/controls.js";
import { get } from "./api.js";
import { empty, labelled } from "./layout.js";
import { go, viewLink } from "./route.js";

/** @import { Summary as UsedSite } from "reshelf-api" */
/** @import { Attribute, Site } from "/shared/types.js" */
/** @import { Route } from "./route.js" */

const CHART_FIRST = ["genres", "category", "year", "channel", "author", "artist"];
let lastSite = "";

/**
 * Other views will open on this site.
 * @param {string} site
 * @returns {Promise<Site>}
 */
export function openSite(site) {
  lastSite = site;
  return get(sitePath(site));
}

/**
 * The site that was open last, or else the first.
 * @param {string[]} names
 */
export function preferredSite(names) {
  return names.includes(lastSite) ? lastSite : names.at(0);
}

/**
 * @param {Route} route
 * @param {string[]} sites "" or "*" stands for all of them
 * @param {string} chosen
 */
export function sitePicker(route, sites, chosen) {
  /** @type {[string, string][]} */
  const options = [...new Set([...sites, chosen])].map((site) => [
    site,
    site && site !== ALL_SITES ? site : "All sites",
  ]);
  const select = choice("Site", options, chosen, (site) => go(route.view, { site }));
  return labelled("Site", Object.assign(select, { id: "site" }));
}

/**
 * One site, which is null until the reader has used any.
 * @param {Route} route
 */
export async function oneSite(route) {
  /** @type {UsedSite[]} */
  const used = await get("/v1/sites");
  const names = used.filter(({ scraper }) => scraper).map(({ site }) => site);
  const name = route.query.site ?? preferredSite(names);
  if (!name) return { site: null, picker: null };
  const site = await openSite(name);
  return { site, picker: sitePicker(route, names, site.site) };
}

/**
 * One site, or "" for all of them.
 * @param {Route} route
 */
export async function anySite(route) {
  /** @type {UsedSite[]} */
  const used = await get("/v1/sites");
  const site = route.query.site ?? "";
  const chosen = used.filter((each) => !site || each.site === site);
  return { site, chosen, picker: sitePicker(route, ["", ...used.map((each) => each.site)], site) };
}

export function noSiteYet() {
  return empty(
    "Reshelf has not read any site yet. Browse with the extension, or ",
    viewLink("paste an address", "compare"),
    ".",
  );
}

/**
 * The attributes worth charting, the most informative first.
 * @param {Site} site
 */
export function chartable({ attributes }) {
  const rank = (/** @type {Attribute} */ { name }) => [...CHART_FIRST, name].indexOf(name);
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

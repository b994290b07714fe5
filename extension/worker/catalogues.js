// The catalogue that serves a site, and posters for its items.

import { get, send, siteAt } from "./api.js";
import { forbidden, requireNotPrivate, sentTo } from "./sender.js";

/** @import { CatalogueInfo as Catalogue } from "reshelf-api" */
/** @import { Sender } from "./sender.js" */

const MAX_POSTERS = 100;

/**
 * The catalogue that can be downloaded to add items on this host, if there is one.
 * @param {{host: string}} sender
 */
export async function siteCatalogue({ host }) {
  /** @type {[Awaited<ReturnType<typeof siteAt>>, Catalogue[]]} */
  const [site, all] = await Promise.all([siteAt(host), get("/v1/catalogues")]);
  return all.find(({ sites, terms }) => terms.length && site && sites.includes(site.site));
}

/**
 * @param {{host: string}} sender
 * @returns {Promise<Catalogue>}
 */
export async function addCatalogue(sender) {
  const catalogue = await siteCatalogue(sender);
  if (!catalogue) throw forbidden("This site has no catalogue.");
  // Another tab may have added it meanwhile, and adding it again would download it again.
  return catalogue.state === "ready" ? catalogue : send("POST", `/v1/catalogues/${catalogue.name}`);
}

/**
 * @param {Sender} sender
 * @param {{ids: string[]}} details of items on the tab's own shelf
 * @returns {Promise<Record<string, string>>}
 */
export async function posters(sender, { ids }) {
  requireNotPrivate(sender);
  const own = new Set((await sentTo(sender)).items.map(({ id }) => id));
  return send("POST", "/v1/posters", {
    ids: ids.filter((id) => own.has(id)).slice(0, MAX_POSTERS),
  });
}

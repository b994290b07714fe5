import { catalogueOffer } from "../shared/catalogue.js";
import { addCatalogue, siteCatalogue } from "../worker/catalogues.js";
import { refreshTabs } from "../worker/permissions.js";

/**
 * Offers the site's catalogue, unless it has none or the reader has all of it.
 * @param {string} host
 */
export async function offerCatalogue(host) {
  const found = await siteCatalogue({ host });
  if (!found || found.state === "ready") return null;
  return catalogueOffer(found, {
    read: async () => (await siteCatalogue({ host })) ?? found,
    add: () => addCatalogue({ host }),
    changed: refreshTabs,
  });
}

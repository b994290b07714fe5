import { catalogueOffer } from "../shared/catalogue.js";
import { h } from "../shared/dom.js";
import { addCatalogue, siteCatalogue } from "../worker/catalogues.js";
import { refreshTabs } from "../worker/permissions.js";

/**
 * Offers the site's catalogue, unless it has none or the reader has all of it.
 * @param {string} host
 */
export async function offerCatalogue(host) {
  const found = await siteCatalogue({ host });
  if (!found || found.state === "ready") return null;
  const offer = catalogueOffer(found, {
    read: async () => (await siteCatalogue({ host })) ?? found,
    add: () => addCatalogue({ host }),
    changed: refreshTabs,
  });
  return h(
    "div",
    { className: "offer" },
    h("strong", {}, `Optional: the ${found.name} catalogue`),
    offer,
  );
}

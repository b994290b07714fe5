import { disclosure } from "../shared/dom.js";
import { askWorker, tryWorker } from "./messages.js";

/**
 * The offer under an unmet rule. It shows the terms when it is opened.
 * @param {() => unknown} restock
 */
export function offerCatalogue(restock) {
  const details = disclosure("Fill this from the films catalogue…");
  const open = async () => {
    const found = await tryWorker("siteCatalogue");
    if (!found) return;
    if (found.items) restock(); // it was added elsewhere
    const { catalogueOffer } = await import("../shared/catalogue.js");
    const read = async () => (await askWorker("siteCatalogue")) ?? found;
    details.append(
      catalogueOffer(found, { read, add: () => askWorker("addCatalogue"), changed: restock }),
    );
  };
  details.addEventListener("toggle", open, { once: true });
  return details;
}

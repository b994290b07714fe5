// The setting that says where updates of the bundled scrapers come from.

import { paragraph, quiet } from "/shared/dom.js";
import { get } from "../api.js";
import { liveStack, panel } from "../layout.js";
import { viewLink } from "../route.js";
import { addressForm } from "./adding.js";

/** @import { PackInfo } from "reshelf-api" */

export async function scraperUpdatesPanel() {
  /** @type {PackInfo[]} */
  const packs = await get("/v1/packs");
  const pack = packs.find((each) => each.for_bundled);
  const box = liveStack();
  return panel(
    "Scraper updates",
    quiet("When a site changes, a pack can mend the bundled scrapers with no new release."),
    pack
      ? paragraph(`From ${pack.source || "a file"}. Change it in `, viewLink("Packs", "packs"), ".")
      : addressForm(box, true),
    box,
  );
}

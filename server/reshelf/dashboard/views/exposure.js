// What the reader watched, against what the site offered and what Reshelf showed.

import { h } from "/editor/dom.js";
import { capital, nameOf } from "/editor/words.js";
import { shareChart } from "../chart.js";
import { percent } from "../format.js";
import { empty, heading, panel, quiet, stack, withAside } from "../layout.js";
import { attributePicker, chartable, noSiteYet, oneSite } from "../pickers.js";
import { go, viewLink } from "../route.js";
import { get } from "../service.js";

/** @import { Series } from "../chart.js" */
/** @import { View } from "../route.js" */

/** @typedef {Record<string, number>} Shares */
/** @typedef {{watched: Shares, offered: Shares, shown: Shares}} Exposure */

/**
 * The share that two mixes have in common.
 * @param {Shares} one
 * @param {Shares} other
 */
function overlap(one, other) {
  const theirs = new Map(Object.entries(other));
  return Object.entries(one).reduce(
    (sum, [name, share]) => sum + Math.min(share, theirs.get(name) ?? 0),
    0,
  );
}

/** @param {Shares} shares */
function isKnown(shares) {
  return Object.keys(shares).length > 0;
}

/**
 * @param {Exposure} exposure
 * @param {string} site
 */
function likeness({ watched, offered, shown }, site) {
  if (!isKnown(watched)) {
    return panel(
      "Add your side",
      quiet(
        "You have no history on this site yet. ",
        viewLink("Import an export", "history"),
        ", or browse with the extension on.",
      ),
    );
  }
  const figure = (/** @type {Shares} */ shares, /** @type {string} */ text) =>
    isKnown(shares) &&
    h("p", {}, h("strong", { className: "figure" }, percent(overlap(watched, shares))), text);
  return panel(
    "How like your history?",
    figure(offered, " of the site's mix matches yours"),
    figure(shown, " of Reshelf's mix matches yours"),
    quiet(
      "To bring them closer, turn on “Like my history” in ",
      viewLink("the rules", "rules", { site }),
      ".",
    ),
  );
}

/** @type {View} */
export async function exposureView(place) {
  const { site, picker } = await oneSite(place);
  const lead = "What you watched, against what the site offered and what Reshelf showed.";
  if (!site) return [heading("Exposure", lead), noSiteYet()];
  const attributes = chartable(site);
  const attribute = place.query.attribute ?? attributes.at(0)?.name;
  if (!attribute)
    return [
      heading("Exposure", lead, picker),
      empty("Nothing is known about this site's items yet."),
    ];
  /** @type {Exposure} */
  const exposure = await get(`/v1/sites/${encodeURIComponent(site.site)}/exposure`, { attribute });
  /** @type {Series[]} */
  const series = [
    { name: "You watched", whose: "reader", shares: exposure.watched },
    { name: "The site offered", whose: "site", shares: exposure.offered },
    { name: "Reshelf showed", whose: "ours", shares: exposure.shown },
  ];
  const known = series.filter(({ shares }) => isKnown(shares));
  const by = attributePicker("By", attributes, attribute, (name) =>
    go("exposure", { site: site.site, attribute: name }),
  );
  return [
    heading("Exposure", lead, picker, by),
    withAside(
      panel(
        "Share of items",
        known.length
          ? shareChart(capital(nameOf(attribute)), known)
          : empty("No list has been made on this site yet."),
      ),
      stack(likeness(exposure, site.site)),
    ),
  ];
}

// What the reader watched, against what the site offered and what Reshelf showed.

import { sitePath } from "/shared/client.js";
import { h, paragraph, quiet, stack } from "/shared/dom.js";
import { capital, nameOf } from "/shared/words.js";
import { get } from "../api.js";
import { shareChart } from "../chart.js";
import { percent } from "../format.js";
import { empty, heading, panel, withAside } from "../layout.js";
import { attributePicker, chartable, noSiteYet, oneSite } from "../pickers.js";
import { go, viewLink } from "../route.js";

/** @import { Exposure } from "reshelf-api" */
/** @import { Series } from "../chart.js" */
/** @import { View } from "../route.js" */

/** @typedef {Record<string, number>} Shares */

/**
 * The mix among the items whose category is known.
 * @param {Shares} shares
 */
function known({ "(unknown)": unknown = 0, ...shares }) {
  return new Map(Object.entries(shares).map(([name, share]) => [name, share / (1 - unknown)]));
}

/**
 * The share that two mixes have in common.
 * @param {Shares} one
 * @param {Shares} other
 */
function overlap(one, other) {
  const theirs = known(other);
  return [...known(one)].reduce(
    (sum, [name, share]) => sum + Math.min(share, theirs.get(name) ?? 0),
    0,
  );
}

/**
 * @param {Exposure} exposure
 * @param {string} site
 */
function overlapPanel({ watched, offered, shown }, site) {
  if (!known(watched).size) {
    return panel(
      "Add your side",
      quiet(
        "Your history on this site does not tell this yet. ",
        viewLink("Import an export or look up more", "history", { site }),
        ", or browse with the extension on.",
      ),
    );
  }
  const figure = (/** @type {Shares} */ shares, /** @type {string} */ text) =>
    known(shares).size > 0 &&
    paragraph(h("strong", { className: "figure" }, percent(overlap(watched, shares))), text);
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
export async function exposureView(route) {
  const { site, picker } = await oneSite(route);
  const lead = "What you watched, against what the site offered and what Reshelf showed.";
  if (!site) return [heading("Exposure", lead), noSiteYet()];
  const attributes = chartable(site);
  const attribute = route.query.attribute ?? attributes.at(0)?.name;
  if (!attribute)
    return [
      heading("Exposure", lead, picker),
      empty("Nothing is known about this site's items yet."),
    ];
  /** @type {Exposure} */
  const exposure = await get(`${sitePath(site.site)}/exposure`, { attribute });
  /** @type {Series[]} */
  const series = [
    { name: "You watched", whose: "reader", shares: exposure.watched },
    { name: "The site offered", whose: "site", shares: exposure.offered },
    { name: "Reshelf showed", whose: "ours", shares: exposure.shown },
  ];
  const present = series.filter(({ shares }) => Object.keys(shares).length);
  const by = attributePicker("By", attributes, attribute, (name) =>
    go("exposure", { site: site.site, attribute: name }),
  );
  return [
    heading("Exposure", lead, picker, by),
    withAside(
      panel(
        "Share of items",
        present.length
          ? shareChart(capital(nameOf(attribute)), present)
          : empty("No list has been made on this site yet."),
        quiet("Lists count once for each visit, for 90 days. Previews in Compare do not count."),
      ),
      stack(overlapPanel(exposure, site.site)),
    ),
  ];
}

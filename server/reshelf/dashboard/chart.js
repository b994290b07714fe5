import { h } from "/shared/dom.js";
import { percent } from "./format.js";

/**
 * @typedef {object} Series
 * @property {string} name
 * @property {"site" | "ours" | "reader"} whose sets the colour
 * @property {Record<string, number>} shares
 */

const MOST_CATEGORIES = 12;
const BAND = /^(\d{3}0s|below [-\d.]+|[-\d.]+ (to [-\d.]+|and above)|\(unknown\))$/;

/** @param {string} band */
function startOf(band) {
  if (band.startsWith("below")) return -Infinity;
  return band === "(unknown)" ? Infinity : parseFloat(band);
}

/**
 * @param {number} share of the full width
 * @param {string} text
 * @param {string} whose
 */
export function bar(share, text, whose = "ours") {
  const element = h("span", { className: `bar ${whose}` }, text);
  element.style.setProperty("--share", String(Math.max(0, Math.min(1, share))));
  return element;
}

/**
 * Bands of numbers in their order; otherwise the largest categories, and the rest as one.
 * @param {Series[]} series
 * @returns {{name: string, shares: number[]}[]}
 */
function categoriesOf(series) {
  const maps = series.map(({ shares }) => new Map(Object.entries(shares)));
  const all = [...new Set(maps.flatMap((map) => [...map.keys()]))].map((name) => ({
    name,
    shares: maps.map((map) => map.get(name) ?? 0),
  }));
  const ranked = all.toSorted((a, b) => Math.max(...b.shares) - Math.max(...a.shares));
  if (all.every(({ name }) => BAND.test(name)))
    return all.sort((a, b) => startOf(a.name) - startOf(b.name));
  if (all.length <= MOST_CATEGORIES) return ranked;
  const rest = ranked.splice(MOST_CATEGORIES - 1);
  const shares = series.map((_, at) => rest.reduce((sum, other) => sum + other.shares[at], 0));
  return [...ranked, { name: `${rest.length} others`, shares }];
}

/**
 * A grouped bar chart, built as a table so that screen readers can read it.
 * @param {string} title
 * @param {Series[]} series
 * @param {number} [full] the share that fills the width; by default the largest
 */
export function shareChart(title, series, full) {
  const categories = categoriesOf(series);
  const largest = full ?? (Math.max(...categories.flatMap(({ shares }) => shares)) || 1);
  const legend = series.map(({ name, whose }) =>
    h("th", { scope: "col", className: `key ${whose}` }, name),
  );
  const rows = categories.map(({ name, shares }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, name),
      ...shares.map((share, at) =>
        h("td", {}, bar(share / largest, percent(share), series[at].whose)),
      ),
    ),
  );
  const chart = h(
    "table",
    { className: "chart", ariaLabel: title },
    h("thead", {}, h("tr", {}, h("th", { scope: "col" }, title), ...legend)),
    h("tbody", {}, ...rows),
  );
  chart.style.setProperty("--series", String(series.length));
  return chart;
}

// The parts of a comparison.

import { bullets, button, h, paragraph, quiet, row } from "/shared/dom.js";
import { titleOf } from "/shared/facts.js";
import { capital, nameOf, sentence } from "/shared/words.js";
import { shareChart } from "../chart.js";
import { counted } from "../format.js";
import { compareLink, itemLink, itemList, itemRow } from "../items.js";
import { badge, beforeAndAfter, empty, panel } from "../layout.js";
import { viewLink } from "../route.js";

/** @import { Item, Shelf, ShelfItem } from "reshelf-api" */
/** @import { Series } from "../chart.js" */

/**
 * @param {Item} item
 * @param {Item[]} items
 */
function isAmong(item, items) {
  return items.some(({ site, id }) => site === item.site && id === item.id);
}

/** @param {Shelf} shelf */
export function stateOf({ complete, active, fetches, items, original }) {
  const pages = counted(fetches, "page");
  if (!complete) return `Searching… ${pages} read so far.`;
  if (!active) return "No rules yet, so your list is the site's own. Try a preset.";
  const added = items.filter((item) => !isAmong(item, original)).length;
  const dropped = original.filter((item) => !isAmong(item, items)).length;
  return `${counted(items.length, "item")}: ${added} new, and ${dropped} of the site's left out. ${pages} fetched.`;
}

/** @param {Shelf} shelf */
export function warnings({ unmet, notices, open_next: next, complete }) {
  const lines = [...(complete ? unmet : []), ...notices].map(({ text }) =>
    paragraph(sentence(text)),
  );
  if (notices.some(({ code }) => code === "no_catalogue")) {
    lines.push(paragraph(viewLink("Get the films catalogue…", "catalogues")));
  }
  return [
    lines.length > 0 && h("div", { className: "note warn" }, ...lines),
    complete &&
      next.length > 0 &&
      panel(
        "Worth opening next",
        quiet("Open these with the extension on: they are the likeliest to list what is missing."),
        bullets(next.map(itemLink), "links"),
      ),
  ];
}

/**
 * An added item always shows its reason. One from the site's own list has a "Why?" button.
 * @param {ShelfItem} item
 * @param {string[]} facts
 * @param {boolean} isNew
 */
function pickRow(item, facts, isNew) {
  const remark = h("p", { className: "why", hidden: !isNew }, item.why.text);
  const toggle = () => {
    remark.hidden = !remark.hidden;
    why.ariaExpanded = String(!remark.hidden);
  };
  const ariaLabel = `Why ${titleOf(item)}?`;
  const why = button("Why?", toggle, { className: "link", ariaLabel, ariaExpanded: "false" });
  const end = row(isNew ? badge("New", "strong") : why, compareLink(item));
  return itemRow(item, { facts, className: isNew ? "added" : "", remark, end });
}

/** @param {Shelf} shelf */
export function lists({ items, original, mix, complete }) {
  const facts = mix.map(({ attribute }) => attribute);
  const before = (/** @type {Item} */ item) =>
    isAmong(item, items)
      ? itemRow(item, { facts })
      : itemRow(item, {
          facts,
          className: "dropped",
          end: row(badge("Left out"), compareLink(item)),
        });
  const after = (/** @type {ShelfItem} */ item) => pickRow(item, facts, !isAmong(item, original));
  const listed = (/** @type {HTMLElement[]} */ rows, /** @type {string} */ nothing) =>
    rows.length ? itemList(rows) : empty(complete ? nothing : "Searching…");
  return beforeAndAfter(
    panel(
      "Before: the site's list",
      listed(original.map(before), "The page shows no related items."),
    ),
    panel("After: your list", listed(items.map(after), "Nothing found so far passes your rules.")),
  );
}

/** @param {Shelf} shelf */
export function mixCharts(shelf) {
  const charts = shelf.mix.map(({ attribute, before, after, target }) => {
    /** @type {Series[]} */
    const series = [
      { name: "Before", whose: "site", shares: before },
      { name: "After", whose: "ours", shares: after },
    ];
    if (target) series.push({ name: "Aim", whose: "reader", shares: target });
    return shareChart(capital(nameOf(attribute)), series);
  });
  return charts.length > 0 && panel("The mix", ...charts);
}

// Items as the dashboard prints them. Their text stays text, and their links are http or https.

import { div, externalLink, h, webAddress } from "/shared/dom.js";
import { describeFacts, titleOf } from "/shared/facts.js";
import { viewLink } from "./route.js";

/** @import { Item } from "reshelf-api" */
/** @import { Child } from "/shared/dom.js" */

/** @typedef {Parameters<typeof titleOf>[0]} Named */

/** @param {Named} item */
export function itemLink(item) {
  const href = webAddress(item.url);
  const link = href ? externalLink(href, titleOf(item)) : h("span", {}, titleOf(item));
  return Object.assign(link, { className: "title" });
}

/** @param {Named} item */
export function compareLink(item) {
  const title = `Compare the lists of ${titleOf(item)}`;
  return viewLink(
    "→",
    "compare",
    { url: item.url },
    { className: "onward", ariaLabel: title, title },
  );
}

/**
 * @param {Item} item
 * @param {object} [options]
 * @param {string[]} [options.facts] attributes to print first
 * @param {string} [options.className]
 * @param {Child} [options.remark] a line under the facts
 * @param {Child} [options.end]
 */
export function itemRow(
  item,
  { facts = [], className = "", remark, end = compareLink(item) } = {},
) {
  const src = webAddress(item.image);
  const words = describeFacts(item, facts)
    .toSorted((a, b) => Number(facts.includes(b.name)) - Number(facts.includes(a.name)))
    .map(({ text }) => text)
    .join(" · ");
  const picture = src && h("img", { alt: "", referrerPolicy: "no-referrer", src });
  if (picture) picture.onerror = () => picture.remove();
  return h(
    "li",
    { className: `item ${className}` },
    picture,
    div(itemLink(item), h("p", { className: "quiet facts", title: words }, words), remark),
    end,
  );
}

/** @param {HTMLElement[]} rows */
export function itemList(rows) {
  return h("ol", { className: "items" }, ...rows);
}

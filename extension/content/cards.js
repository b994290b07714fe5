import { MAKERS } from "../shared/attributes.js";
import { button, h, webAddress } from "../shared/dom.js";
import { describeFacts, titleOf, USUAL_FACTS } from "../shared/facts.js";
import { pictureOf } from "./cover.js";
import { privateText } from "./shadow.js";

/** @import { Shelf, ShelfItem } from "reshelf-api" */

/**
 * @param {ShelfItem} item
 * @param {Shelf} shelf
 * @param {boolean} pictured
 * @param {(item: ShelfItem, opener: HTMLElement) => void} explain
 */
export function cardFor(item, shelf, pictured, explain) {
  const href = webAddress(item.url);
  const usedByRules = shelf.mix.map(({ attribute }) => attribute);
  const facts = describeFacts(item, usedByRules);
  const badge = pictured ? facts.find(({ name }) => name === "duration") : undefined;
  if (item.site !== (shelf.seed ?? shelf.original[0] ?? item).site) {
    facts.unshift({ name: "site", text: item.site });
  }
  const classOf = (/** @type {string} */ name) =>
    MAKERS.includes(name) || Array.isArray(item.attributes[name]) ? "fact alone" : "fact";
  const printed = facts
    .filter((fact) => fact !== badge)
    .map(({ name, text }) =>
      h(
        "span",
        { className: classOf(name), dir: "auto" },
        USUAL_FACTS.includes(name) ? text : privateText(text),
      ),
    );
  const title = titleOf(item);
  const why = button("Why this?", () => explain(item, why), {
    className: "why",
    ariaLabel: `Why this? ${title}`,
    ariaHasPopup: "dialog",
  });
  const added = !shelf.original.some(({ url }) => url === item.url);
  const mark = item.why.long_shot ? "long shot" : "added";
  return h(
    "div",
    { className: "card", role: "listitem" },
    pictured && pictureOf(item, badge?.text),
    h(
      "div",
      { className: "text" },
      h("a", { ...(href && { href }), className: "title", title }, h("bdi", {}, title)),
      printed.length > 0 && h("p", { className: "facts" }, ...printed),
      h("p", { className: "foot" }, why, added && h("span", { className: "added" }, mark)),
    ),
  );
}

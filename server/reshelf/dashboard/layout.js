// The pieces that every view is laid out with.

import { boxes, div, h, quiet, row, submitForm } from "/shared/dom.js";
import { attempt } from "./feedback.js";

/** @import { Child } from "/shared/dom.js" */

/**
 * @param {string} title
 * @param {Child} lead what the view is for
 * @param {Child[]} controls
 */
export function heading(title, lead, ...controls) {
  return h("div", { className: "heading" }, div(h("h1", {}, title), quiet(lead)), row(...controls));
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function panel(title, ...children) {
  return h("section", { className: "panel" }, h("h2", {}, title), ...children);
}

export const beforeAndAfter = boxes("div", "before-and-after");
export const withAside = boxes("div", "with-aside");
export const caption = boxes("p", "quiet small");
export const empty = boxes("p", "empty");

/** An empty stack whose changes are read out by screen readers. */
export function liveStack() {
  return h("div", { className: "stack", ariaLive: "polite" });
}

/**
 * @param {"" | "good" | "warn" | "bad"} tone
 * @param {Child[]} children
 */
export function note(tone, ...children) {
  return h("p", { className: `note ${tone}` }, ...children);
}

/**
 * @param {string} text
 * @param {"" | "strong" | "good" | "warn" | "bad"} tone
 */
export function badge(text, tone = "") {
  return h("span", { className: `badge ${tone}` }, text);
}

/**
 * @param {string} text
 * @param {HTMLElement} control
 */
export function labelled(text, control) {
  return h("label", { className: "field" }, h("span", {}, text), control);
}

/**
 * @param {() => unknown} submit
 * @param {Child[]} children
 */
export function form(submit, ...children) {
  return submitForm("row", () => attempt(submit), ...children);
}

/**
 * @param {string[]} names of the columns; "Actions" is for screen readers only
 * @param {Child[][]} rows
 */
export function table(names, rows) {
  const head = names.map((name) =>
    h("th", { scope: "col" }, h("span", { className: name === "Actions" ? "unseen" : "" }, name)),
  );
  // Narrow windows stack the cells, and print each one's column before it.
  const cell = (/** @type {Child} */ child, /** @type {number} */ index) => {
    const element = h("td", {}, child);
    element.dataset.column = names[index];
    return element;
  };
  return h(
    "table",
    { className: "records" },
    h("thead", {}, h("tr", {}, ...head)),
    h("tbody", {}, ...rows.map((cells) => h("tr", {}, ...cells.map(cell)))),
  );
}

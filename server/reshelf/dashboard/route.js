// Where the reader is. The address's fragment holds a view's name and its query: #map?site=…

import { h } from "/shared/dom.js";
import { withQuery } from "./api.js";

/** @import { Child } from "/shared/dom.js" */
/** @import { Query } from "./api.js" */

/**
 * @typedef {object} Place
 * @property {string} view
 * @property {Record<string, string | undefined>} query
 * @property {boolean} chosen the reader came here within the dashboard, and not by a link that
 *   any web page could have opened
 */

/** @typedef {(place: Place, signal: AbortSignal) => Promise<Child[]>} View */

/** @returns {Place} */
export function here() {
  const [, view, query] = /^#?(?:([a-z]+)(?:\?|$))?(.*)/.exec(location.hash) ?? [];
  return {
    view: view ?? "compare",
    query: Object.fromEntries(new URLSearchParams(query)),
    chosen: history.state === "chosen",
  };
}

/**
 * Changes the address alone.
 * @param {string} view
 * @param {Query} query
 * @param {Place["chosen"]} chosen
 */
export function note(view, query, chosen = true) {
  history.replaceState(chosen ? "chosen" : null, "", withQuery(`#${view}`, query));
}

/** Draws the current view again. */
export function refresh() {
  dispatchEvent(new PopStateEvent("popstate"));
}

/**
 * @param {string} view
 * @param {Query} [query]
 */
export function go(view, query = {}) {
  history.pushState("chosen", "", withQuery(`#${view}`, query));
  refresh();
}

/**
 * @param {string} text
 * @param {string} view
 * @param {Query} [query]
 * @param {Partial<HTMLAnchorElement>} [properties]
 */
export function viewLink(text, view, query = {}, properties = {}) {
  const link = h("a", { href: withQuery(`#${view}`, query), ...properties }, text);
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(view, query);
  };
  return link;
}

// Routing. The URL fragment holds a view's name and its query: #map?site=…

import { withQuery } from "/shared/client.js";
import { h } from "/shared/dom.js";

/** @import { Query } from "/shared/client.js" */
/** @import { Child } from "/shared/dom.js" */

/**
 * @typedef {object} Route
 * @property {string} view
 * @property {Record<string, string | undefined>} query
 * @property {boolean} chosen true if the reader navigated here inside the dashboard, false if
 *   they followed an outside link, which any web page could open
 */

/** @typedef {(route: Route, signal: AbortSignal) => Promise<Child[]>} View */

/** @returns {Route} */
export function currentRoute() {
  const [, view, query] = /^#?(?:([a-z]+)(?:\?|$))?(.*)/.exec(location.hash) ?? [];
  return {
    view: view ?? "compare",
    query: Object.fromEntries(new URLSearchParams(query)),
    chosen: history.state === "chosen",
  };
}

/**
 * Changes the address without redrawing.
 * @param {string} view
 * @param {Query} query
 * @param {Route["chosen"]} chosen
 */
export function replaceRoute(view, query, chosen = true) {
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

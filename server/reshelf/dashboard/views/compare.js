// A page's own list beside the restocked one, with the rules at hand.

import { shelfPath } from "/shared/client.js";
import { div, fill, h, quiet, stack } from "/shared/dom.js";
import { createEditor } from "/shared/editor/editor.js";
import { codeOf } from "/shared/errors.js";
import { titleOf } from "/shared/facts.js";
import { poll } from "/shared/poll.js";
import { get, remove, send } from "../api.js";
import { failure } from "../feedback.js";
import { moment } from "../format.js";
import { itemLink } from "../items.js";
import { form, heading, note, panel, table, withAside } from "../layout.js";
import { openSite } from "../pickers.js";
import { go, viewLink } from "../route.js";
import { connections, extensionSteps } from "./extension.js";
import { lists, mixCharts, stateOf, warnings } from "./shelf.js";

/** @import { CacheEntry, Shelf } from "reshelf-api" */
/** @import { Site } from "/shared/types.js" */
/** @import { View } from "../route.js" */

const POLL_MS = 250;
const RECENT_PAGES = 8;

/**
 * @param {unknown} error
 * @param {string} url
 */
function workaround(error, url) {
  if (codeOf(error) !== "robots" && codeOf(error) !== "blocked") return null;
  const page = itemLink({ id: null, title: "the page", url });
  return note(
    "",
    "Open ",
    page,
    " yourself with the extension on, then compare again: it needs no fetch then.",
  );
}

/** @param {string} url */
function addressForm(url) {
  const input = h("input", {
    id: "address",
    className: "grow",
    ariaLabel: "Address of a page",
    placeholder: "Paste the address of a video, film, book or product",
    inputMode: "url",
    required: true,
    value: url,
  });
  const compare = () => go("compare", { url: withScheme(input.value.trim()) });
  return form(compare, input, h("button", { className: "primary" }, "Compare"));
}

/** @param {string} typed */
function withScheme(typed) {
  if (typed.includes("://")) return typed;
  return `${/^(localhost|127\.)/.test(typed) ? "http" : "https"}://${typed}`;
}

/**
 * Shows each better list until the search ends or is called off.
 * @param {string} url
 * @param {Site} site
 * @param {AbortSignal} signal
 * @param {(shelf: Shelf) => Promise<void>} show
 */
async function follow(url, site, signal, show) {
  // For a site fetched in the browser, a polled search would stall waiting for the extension.
  /** @type {Shelf} */
  let shelf = await send("POST", "/v1/recommend", {
    url,
    wait: site.fetch_in_browser,
    preview: true,
  });
  const path = shelfPath(shelf.id);
  for await (shelf of poll(() => get(path), { everyMs: POLL_MS, signal, first: shelf })) {
    if (shelf.complete || shelf.original.length) await show(shelf);
    if (shelf.complete) return;
  }
  if (!shelf.complete) await remove(path);
}

/**
 * @param {string} url
 * @param {Site} site
 * @param {AbortSignal} left
 */
function comparison(url, site, left) {
  const title = h("h1", {}, "Before and after");
  const state = h("p", { className: "quiet", role: "status" });
  const [notes, both, mix, editor] = [stack(), stack(), stack(), stack()];
  const rules = panel("Your rules for this site", editor);
  let searching = new AbortController();
  let shown = "";

  /** @param {Shelf} shelf */
  async function show(shelf) {
    if (state.textContent !== stateOf(shelf)) state.textContent = stateOf(shelf);
    const contents = JSON.stringify({ ...shelf, fetches: 0 });
    if (contents === shown) return;
    shown = contents;
    if (shelf.seed) fill(title, itemLink(shelf.seed));
    fill(notes, ...warnings(shelf));
    fill(both, lists(shelf));
    fill(mix, mixCharts(shelf));
    if (!rules.hidden) return;
    // Only now that a page is read does the service know which values the attributes take.
    fill(editor, await createEditor(send, await openSite(site.site), search, url));
    rules.hidden = false;
  }

  async function search() {
    searching.abort();
    searching = new AbortController();
    const signal = AbortSignal.any([left, searching.signal]);
    state.textContent = "Reading the page…";
    try {
      await follow(url, site, signal, show);
    } catch (error) {
      if (signal.aborted) return;
      shown = state.textContent = "";
      fill(notes, failure(error), workaround(error, url));
      fill(both);
      fill(mix);
    }
  }

  rules.hidden = true;
  search();
  return {
    top: h("div", { className: "heading" }, div(title, state), addressForm(url)),
    main: stack(notes, both),
    aside: [rules, mix],
  };
}

/** @param {unknown} error */
function unreadable(error) {
  if (codeOf(error) !== "no_scraper" && codeOf(error) !== "no_shelf") return failure(error);
  return h(
    "p",
    { className: "note warn", role: "alert" },
    "Reshelf does not know this as a page with related items. Try the page of a single item on ",
    viewLink("a site that it reads", "sites"),
    ". For any other site, open the page and choose “Use Reshelf here” in the extension.",
  );
}

async function recentPages() {
  /** @type {CacheEntry[]} */
  const pages = await get("/v1/cache", { limit: RECENT_PAGES });
  const rows = pages.map((page) => [
    viewLink(titleOf(page), "compare", { url: page.url }),
    page.site,
    moment(page.fetched_at),
  ]);
  return rows.length
    ? panel("Read lately", table(["Page", "Site", "When"], rows))
    : panel(
        "No page at hand?",
        quiet("Run “reshelf demo” for a film site to try, on your own machine."),
      );
}

/** @type {View} */
export async function compareView({ query: { url = "" }, chosen }, signal) {
  const invitation = !(await connections()).hasExtension && extensionSteps();
  let trouble = null;
  // An outside link only fills in the form. Otherwise any web page could make the service fetch.
  if (url && chosen) {
    try {
      const site = await openSite((await get("/v1/locate", { url })).site);
      const { top, main, aside } = comparison(url, site, signal);
      return [top, withAside(main, stack(...aside, invitation))];
    } catch (error) {
      trouble = unreadable(error);
    }
  }
  return [
    heading("Before and after", "See a page's related items beside the list that your rules make."),
    addressForm(url),
    trouble,
    await recentPages(),
    invitation,
  ];
}

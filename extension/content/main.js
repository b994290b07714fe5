// Follows the tab from address to address, with one Visit for each page that can have a shelf.

import { h } from "../shared/dom.js";
import { ask, mention } from "./messages.js";
import { here, isSelector, pageHtml } from "./page.js";
import { Visit } from "./controller.js";

const STALE_AFTER_MS = 200; // how long the last page's shelf may outlast its address

/** @type {Visit | null} */
let visit = null;
let address = "";
let turn = 0;
let revision = "";
let unchecked = false;
const hiding = h("style");

function leave() {
  visit?.end();
  visit = null;
}

/** @param {boolean} again whether to ask for a new list even if the item is the same */
async function arrive(again) {
  const mine = ++turn;
  const moved = address !== here();
  address = here();
  const timer = moved ? setTimeout(leave, STALE_AFTER_MS) : 0;
  const place = await ask("locate", { url: address }).catch(() => null);
  clearTimeout(timer);
  if (mine !== turn) return;
  if (!place || !isSelector(place.shelf) || !isSelector(place.card)) return leave();
  if (visit?.isAt(place)) return visit.resume(address, again);
  leave();
  visit = new Visit(place, address, { retry: refresh, isUnchecked: () => unchecked });
}

/** Applies what holds for the whole site. Returns whether its rules have changed. */
async function followSite() {
  const site = await mention("describeSite");
  const selectors = site?.hide.filter(isSelector) ?? [];
  hiding.textContent = selectors.map((one) => `${one} { display: none !important }`).join("\n");
  if (selectors.length) document.documentElement.append(hiding);
  else hiding.remove();
  if (!site) return false;
  if (site.teach) import("./shelf-picker.js").then(({ teach }) => teach(refresh));
  const changed = revision !== site.revision;
  ({ revision, unchecked } = site);
  return changed;
}

function refresh() {
  followSite();
  arrive(true);
}

function start() {
  followSite();
  arrive(false);
  // The DOM's type definitions do not have the Navigation API yet.
  const { navigation } = /** @type {Window & {navigation?: EventTarget}} */ (window);
  navigation?.addEventListener("currententrychange", () => here() !== address && arrive(false));
  addEventListener("pageshow", ({ persisted }) => persisted && refresh());
  addEventListener("pagehide", () => {
    turn++;
    leave();
  });
  document.addEventListener("visibilitychange", async () => {
    if (document.hidden) return;
    if ((await followSite()) || visit?.couldImprove()) arrive(true);
  });
  chrome.runtime.onMessage.addListener(({ type }, _sender, reply) => {
    if (type === "refresh") refresh();
    reply(type === "html" ? pageHtml() : { status: visit?.status() ?? null });
  });
}

// A page that the browser loads ahead of a click has not been visited.
if ("prerendering" in document && document.prerendering) {
  document.addEventListener("prerenderingchange", start, { once: true });
} else if (document.documentElement instanceof HTMLElement) {
  start();
}

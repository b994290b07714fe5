// Follows the tab's navigation, and makes a PageController for each page that can have a shelf.

import { h } from "../shared/dom.js";
import { PageController } from "./controller.js";
import { askWorker, tryWorker } from "./messages.js";
import { currentUrl, isSelector, onNavigation, pageHtml } from "./page.js";

const STALE_AFTER_MS = 200; // how long the previous page's shelf may stay after navigation

/** @type {PageController | null} */
let controller = null;
let address = "";
let latestRequest = 0;
let revision = "";
let unchecked = false;
const hiding = h("style");

function closePage() {
  controller?.end();
  controller = null;
}

/** @param {Parameters<PageController["resume"]>[1]} why */
async function openPage(why = {}) {
  const thisRequest = ++latestRequest;
  const moved = address !== currentUrl();
  address = currentUrl();
  const timer = moved ? setTimeout(closePage, STALE_AFTER_MS) : 0;
  const page = await askWorker("locate", { url: address }).catch(() => null);
  clearTimeout(timer);
  if (thisRequest !== latestRequest) return;
  if (!page || !isSelector(page.shelf) || !isSelector(page.card)) return closePage();
  if (controller?.isAt(page)) return controller.resume(address, why);
  closePage();
  controller = new PageController(page, address, { retry: refresh, isUnchecked: () => unchecked });
}

/** Applies the site-wide settings. Returns whether its rules have changed. */
async function syncSite() {
  const site = await tryWorker("describeSite");
  const selectors = site?.hide.filter(isSelector) ?? [];
  hiding.textContent = selectors.map((one) => `${one} { display: none !important }`).join("\n");
  if (selectors.length) document.documentElement.append(hiding);
  else hiding.remove();
  if (!site) return false;
  if (site.teach) import("./shelf-picker.js").then(({ openPicker }) => openPicker(refresh));
  const changed = revision !== site.revision;
  ({ revision, unchecked } = site);
  return changed;
}

function refresh() {
  syncSite();
  openPage({ asked: true });
}

function start() {
  syncSite();
  openPage();
  onNavigation(() => openPage());
  addEventListener("pageshow", ({ persisted }) => persisted && refresh());
  addEventListener("pagehide", () => {
    latestRequest++;
    closePage();
  });
  document.addEventListener("visibilitychange", async () => {
    if (document.hidden) return;
    if (await syncSite()) openPage({ asked: true });
    else if (controller?.couldImprove()) openPage({ again: true });
  });
  chrome.runtime.onMessage.addListener(({ type }, _sender, reply) => {
    if (type === "refresh") refresh();
    reply(type === "html" ? pageHtml() : { status: controller?.status() ?? null });
  });
}

// A prerendered page does not count as visited until the reader opens it.
if ("prerendering" in document && document.prerendering) {
  document.addEventListener("prerenderingchange", start, { once: true });
} else if (document.documentElement instanceof HTMLElement) {
  start();
}

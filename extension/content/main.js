// Follows the tab's navigation. It keeps the feeds up to date, and makes a PageController for each
// page that can have a shelf.

import { guardAutoplay } from "./autoplay.js";
import { CardTools } from "./card-tools.js";
import { PageController } from "./controller.js";
import { FeedLine } from "./feed-line.js";
import { Feeds } from "./feeds.js";
import { clearPage, pageStyle } from "./marks.js";
import { earlyReplies, tryWorker } from "./messages.js";
import { currentUrl, isSelector, onNavigation, pageHtml } from "./page.js";

/** @import { Veil } from "./veiled-cards.js" */

const STALE_AFTER_MS = 200; // how long the previous page's shelf may stay after navigation
const STARTED = "reshelf-started";

const lifetime = new AbortController();
/** @type {Feeds} */
let feeds;
/** @type {PageController | null} */
let controller = null;
let address = "";
let latestRequest = 0;
let revision = "";
let unchecked = false;
const hiding = pageStyle("");

function closePage() {
  controller?.end();
  controller = null;
}

/** @param {Parameters<PageController["resume"]>[1]} why */
async function openPage(why = {}) {
  const thisRequest = ++latestRequest;
  const moved = address !== currentUrl();
  address = currentUrl();
  feeds.open(why.asked);
  const timer = moved ? setTimeout(closePage, STALE_AFTER_MS) : 0;
  const page = await tryWorker("locate", { url: address });
  clearTimeout(timer);
  if (thisRequest !== latestRequest) return;
  if (page && controller?.isAt(page)) return controller.resume(address, why);
  closePage();
  if (page?.id != null) tryWorker("reportVisit", { url: address });
  if (!page || !isSelector(page.shelf) || !isSelector(page.card)) return;
  const context = { feeds, retry: refresh, isUnchecked: () => unchecked };
  controller = new PageController(page, address, context);
}

/** Applies the site-wide settings. Returns whether its rules have changed. */
async function syncSite() {
  const site = await tryWorker("describeSite");
  const selectors = site?.hide.filter(isSelector) ?? [];
  hiding.textContent = selectors.map((one) => `${one} { display: none !important }`).join("\n");
  if (selectors.length) document.documentElement.append(hiding);
  else hiding.remove();
  if (!site) return false;
  const { picker } = site;
  if (picker) import("./shelf-picker.js").then(({ openPicker }) => openPicker(picker, refresh));
  const changed = revision !== site.revision;
  ({ revision, unchecked } = site);
  return changed;
}

function refresh() {
  syncSite();
  openPage({ asked: true });
}

function leave() {
  latestRequest++;
  closePage();
}

/**
 * An upgrade starts a new content script in the open tabs, where the old one has left its marks
 * and, in Chromium, still runs.
 * @param {Veil} veil
 */
function replaceEarlierScript(veil) {
  document.dispatchEvent(new Event(STARTED));
  clearPage(veil.style);
  document.addEventListener(STARTED, () => {
    if (chrome.runtime?.id) return;
    leave();
    lifetime.abort();
  });
}

/** @param {Veil} veil */
function run(veil) {
  const { signal } = lifetime;
  replaceEarlierScript(veil);
  feeds = new Feeds(veil, signal);
  const line = new FeedLine(feeds, refresh, signal);
  new CardTools(feeds, () => line.panel(), signal);
  guardAutoplay(feeds, signal);
  openPage();
  syncSite();

  onNavigation(() => {
    openPage();
    line.reset();
  }, signal);
  addEventListener("pageshow", ({ persisted }) => persisted && refresh(), { signal });
  addEventListener("pagehide", leave, { signal });
  const catchUp = async () => {
    if (document.hidden) return;
    if (await syncSite()) openPage({ asked: true });
    else if (controller?.couldImprove() || feeds.trouble()) openPage({ again: true });
  };
  document.addEventListener("visibilitychange", catchUp, { signal });
  chrome.runtime.onMessage.addListener(({ type }, _sender, reply) => {
    if (type === "refresh") refresh();
    reply(type === "html" ? pageHtml() : { status: controller?.status() ?? line.status ?? null });
  });
}

/**
 * @param {Veil} veil
 * @param {[string, Promise<unknown>][]} replies for `earlyReplies`
 */
export function start(veil, replies) {
  // A prerendered page does not count as visited until the reader opens it.
  if ("prerendering" in document && document.prerendering) {
    document.addEventListener("prerenderingchange", () => run(veil), { once: true });
  } else {
    for (const [request, reply] of replies) earlyReplies.set(request, reply);
    run(veil);
    earlyReplies.clear();
  }
}

import { messageOf } from "../shared/dom.js";
import { ask, mention } from "./messages.js";
import { codeOf } from "../shared/errors.js";
import { pageHtml, shelfHtml } from "./page.js";

const POLL_MS = 300;
const LARGE_PAGE_ELEMENTS = 3_000;
const PAGE_PATIENCE_MS = 15_000;

/**
 * Fetches a page as the reader, with their cookies. No redirect may lead off the site.
 * @param {string} url
 * @param {AbortSignal} signal
 * @returns {Promise<import("../worker/shelves.js").Fetched>}
 */
async function fetchAsReader(url, signal) {
  try {
    const response = await fetch(url, {
      ...(new URL(url).origin === location.origin
        ? { mode: "same-origin" }
        : { redirect: "error" }),
      priority: "low",
      signal: AbortSignal.any([signal, AbortSignal.timeout(PAGE_PATIENCE_MS)]),
    });
    const charset = /charset="?([\w-]+)/i.exec(response.headers.get("Content-Type") ?? "")?.[1];
    return {
      url,
      html: new TextDecoder(charset ?? document.characterSet).decode(await response.arrayBuffer()),
      status: response.status,
      final_url: response.url,
      retry_after: response.headers.get("Retry-After"),
    };
  } catch (error) {
    // The browser does not say which, nor where a redirect led.
    const unexplained = "the network failed, or it led to another site, such as a consent page";
    return { url, error: error instanceof TypeError ? unexplained : messageOf(error) };
  }
}

/**
 * A large page takes longer to write out and send than all else together, so its shelf goes ahead
 * alone. The list from that is shown only if it already meets the rules.
 * @param {string} url
 * @param {Element} widget
 */
export async function sketchShelf(url, widget) {
  if (document.getElementsByTagName("*").length < LARGE_PAGE_ELEMENTS) return null;
  const shelf = await mention("sketch", { url, html: shelfHtml(widget) });
  const isUsable = shelf?.original.length && shelf.items.length && !shelf.unmet.length;
  return isUsable ? { ...shelf, complete: false } : null;
}

/**
 * Sends the open page, and yields its shelf each time that it may have improved.
 * @param {string} url
 * @param {AbortSignal} signal
 */
export async function* followShelf(url, signal) {
  let shelf = await ask("restock", { url, html: pageHtml() });
  const { id } = shelf;
  const release = () => shelf.complete || mention("cancel", { shelf: id });
  if (signal.aborted) return release();
  signal.addEventListener("abort", release);
  const fetched = new Set();
  while (!signal.aborted) {
    yield shelf;
    if (shelf.complete) return;
    for (const wanted of shelf.wanted.filter((one) => !fetched.has(one))) {
      fetched.add(wanted);
      fetchAsReader(wanted, signal).then((page) => {
        if (!signal.aborted) mention("deliver", { shelf: id, page });
      });
    }
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (signal.aborted) return;
    shelf = await ask("poll", { shelf: id }).catch((error) => {
      // The service drops a search that a sleeping tab has not asked about.
      if (codeOf(error) === "not_found") return { ...shelf, complete: true };
      throw error;
    });
  }
}

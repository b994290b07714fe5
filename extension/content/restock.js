import { codeOf, messageOf } from "../shared/errors.js";
import { poll } from "../shared/poll.js";
import { askWorker, tryWorker } from "./messages.js";
import { pageHtml, shelfHtml } from "./page.js";

/** @import { PostedPage } from "reshelf-api" */

const POLL_MS = 300;
const LARGE_PAGE_ELEMENTS = 3_000;
const FETCH_TIMEOUT_MS = 15_000;

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
function base64Of(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(";base64,")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

/**
 * Fetches a page as the reader, with their cookies. Redirects to other sites fail.
 * @param {string} url
 * @param {AbortSignal} signal
 * @returns {Promise<PostedPage>}
 */
async function fetchAsReader(url, signal) {
  try {
    const response = await fetch(url, {
      ...(new URL(url).origin === location.origin
        ? { mode: "same-origin" }
        : { redirect: "error" }),
      priority: "low",
      signal: AbortSignal.any([signal, AbortSignal.timeout(FETCH_TIMEOUT_MS)]),
    });
    return {
      url,
      body: await base64Of(await response.blob()), // the service decodes it, as it does its own
      content_type: response.headers.get("Content-Type") ?? undefined,
      status: response.status,
      final_url: response.url,
      retry_after: response.headers.get("Retry-After") ?? undefined,
    };
  } catch (error) {
    // The browser reports a network failure and a refused redirect in the same way.
    const unexplained = "the network failed, or it led to another site, such as a consent page";
    return { url, error: error instanceof TypeError ? unexplained : messageOf(error) };
  }
}

/**
 * Serializing a large page is slow, so we first ask for a list from the shelf's markup alone.
 * That preview is shown only if it already meets the rules.
 * @param {string} url
 * @param {Element} widget
 */
export async function previewShelf(url, widget) {
  if (document.getElementsByTagName("*").length < LARGE_PAGE_ELEMENTS) return null;
  const shelf = await tryWorker("preview", { url, html: shelfHtml(widget) });
  const isUsable = shelf?.original.length && shelf.items.length && !shelf.unmet.length;
  return isUsable ? { ...shelf, complete: false } : null;
}

/**
 * Sends the open page, and yields its shelf each time that it may have improved.
 * @param {string} url
 * @param {AbortSignal} signal
 */
export async function* followShelf(url, signal) {
  let shelf = await askWorker("restock", { url, html: pageHtml() });
  const { id } = shelf;
  const release = () => shelf.complete || tryWorker("cancel", { shelf: id });
  if (signal.aborted) return release();
  signal.addEventListener("abort", release);
  const fetched = new Set();
  const read = () =>
    askWorker("poll", { shelf: id }).catch((error) => {
      // The service drops a search when its tab has been asleep and has stopped polling.
      if (codeOf(error) === "not_found") return { ...shelf, complete: true };
      throw error;
    });
  for await (shelf of poll(read, { everyMs: POLL_MS, signal, first: shelf })) {
    yield shelf;
    if (shelf.complete) return;
    for (const wanted of shelf.wanted.filter((one) => !fetched.has(one))) {
      fetched.add(wanted);
      fetchAsReader(wanted, signal).then((page) => {
        if (!signal.aborted) tryWorker("deliver", { shelf: id, page });
      });
    }
  }
}

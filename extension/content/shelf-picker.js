// "Use Reshelf here": shows the finder's guess, lets the reader correct it, and saves the scraper.

import { button, fill, h, quiet } from "../shared/dom.js";
import { codeOf, messageOf } from "../shared/errors.js";
import { titleOf } from "../shared/facts.js";
import { pageStyle } from "./marks.js";
import { askWorker, tryWorker } from "./messages.js";
import { cardsIn, currentUrl, findShelf, isSelector, onNavigation, pageHtml } from "./page.js";
import { shadowHost } from "./shadow.js";

/** @import { PageToDraft } from "reshelf-api" */

const EXAMPLES = 3;
const dialog = h("div", { className: "panel picker", role: "dialog", popover: "manual" });
const host = shadowHost("open", dialog);
const outlines = pageStyle("");
let pointing = new AbortController();
let lifetime = new AbortController();
/** @type {boolean | undefined} whether a feed is wanted, or a shelf; by default, what the page has */
let feed;
let onSaved = () => {};

/**
 * A selector for one element, from the nearest ancestor with an id of its own.
 * @param {Element} element
 * @returns {string}
 */
function pathTo(element) {
  const byId = `#${CSS.escape(element.id)}`;
  if (element.id && document.querySelectorAll(byId).length === 1) return byId;
  const { parentElement: parent, localName } = element;
  if (!parent) return localName;
  const place = [...parent.children].filter((one) => one.localName === localName).indexOf(element);
  return `${pathTo(parent)} > ${CSS.escape(localName)}:nth-of-type(${place + 1})`;
}

/** @param {string[]} selectors */
function outline(...selectors) {
  outlines.textContent = selectors
    .map((one) => `${one} { outline: 3px solid #13a08a !important; outline-offset: -2px }`)
    .join("\n");
}

/**
 * @param {string} text
 * @param {string} detail
 * @param {HTMLElement[]} choices
 */
function showStep(text, detail, ...choices) {
  pointing.abort();
  fill(
    dialog,
    h("strong", { role: "status" }, text),
    quiet(detail),
    h("div", { className: "choices" }, ...choices, button("Cancel", close)),
  );
  dialog.querySelector("button")?.focus({ preventScroll: true });
}

async function close() {
  pointing.abort();
  lifetime.abort();
  host.remove();
  outlines.remove();
  await tryWorker("closePicker");
}

function point() {
  showStep("Click one of the cards.", "Or move to it with Tab, and press Enter.");
  outline("a[href]:is(:hover, :focus)");
  pointing = new AbortController();
  const choose = (/** @type {Event} */ event) => {
    const { target, isTrusted } = event;
    if (!isTrusted || !(target instanceof Element) || target === host) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    guess(pathTo(target.closest("a[href]") ?? target));
  };
  addEventListener("click", choose, { capture: true, signal: pointing.signal });
}

/** @param {unknown} error */
function fail(error) {
  showStep("That did not work.", messageOf(error), button("Point at a card", point));
}

/** @param {PageToDraft} request */
async function save(request) {
  try {
    await askWorker("saveScraper", request);
  } catch (error) {
    if (codeOf(error) !== "exists") return fail(error);
    const replace = button("Replace it", () => save({ ...request, replace: true }));
    return showStep("You have a scraper for this site already.", messageOf(error), replace);
  }
  await close();
  onSaved();
}

/** @param {string} [card] */
async function guess(card) {
  showStep("Looking for the cards…", "");
  outline();
  const request = { url: currentUrl(), html: pageHtml(), card, feed };
  const answer = await askWorker("guessShelf", request).catch(fail);
  if (!answer || !host.isConnected) return;
  if (!answer.found) {
    const advice = "If the cards load on scroll, bring them into view first.";
    return showStep("No list found here.", advice, button("Point at a card", point));
  }
  const selectors = { shelf: answer.shelf ?? "", card: answer.card ?? "" };
  const shelf = Object.values(selectors).every(isSelector) && findShelf(selectors);
  if (shelf) {
    outline(...cardsIn(shelf, selectors).map(pathTo));
    (answer.feed ? cardsIn(shelf, selectors)[0] : shelf).scrollIntoView({ block: "center" });
  }
  showStep(
    `Are these ${answer.related.length} ${answer.feed ? "the feed's cards" : "the related items"}?`,
    `${answer.related.slice(0, EXAMPLES).map(titleOf).join(" · ")} …`,
    button("Yes, use these", () => save(request), { className: "primary" }),
    button("No, let me point", point),
  );
}

/**
 * @param {{feed?: boolean}} wanted
 * @param {() => void} saved
 */
export function openPicker(wanted, saved) {
  if (host.isConnected) return;
  [feed, onSaved] = [wanted.feed, saved];
  const { signal } = (lifetime = new AbortController());
  addEventListener("keydown", ({ key }) => key === "Escape" && close(), { capture: true, signal });
  addEventListener("pagehide", close, { signal });
  onNavigation(close, signal);
  dialog.ariaLabel = "Use Reshelf here";
  document.documentElement.append(outlines, host);
  dialog.showPopover();
  guess();
}

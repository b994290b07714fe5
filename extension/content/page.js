// Reading the site's page.

export const HOST_TAG = "reshelf-shelf";

/** @typedef {{shelf: string, card: string}} Selectors */

/** The page's address without its fragment. */
export function currentUrl() {
  return location.href.split("#")[0];
}

/**
 * Calls back whenever the address changes without a page being loaded.
 * @param {() => void} callback
 * @param {AbortSignal} [signal]
 */
export function onNavigation(callback, signal) {
  // The DOM's type definitions do not have the Navigation API yet.
  const { navigation } = /** @type {Window & {navigation?: EventTarget}} */ (window);
  let address = currentUrl();
  const check = () => {
    if (address === currentUrl()) return;
    address = currentUrl();
    callback();
  };
  navigation?.addEventListener("currententrychange", check, { signal });
}

const OUR_ELEMENTS = new RegExp(`<${HOST_TAG}\\b[^>]*></${HOST_TAG}>`, "g");

/**
 * Markup without our elements, which would upset selectors such as `h2 + ul`.
 * @param {string} html
 */
export function withoutOurs(html) {
  return html.replace(OUR_ELEMENTS, "");
}

export function pageHtml() {
  return `<!doctype html>${withoutOurs(document.documentElement.outerHTML)}`;
}

/**
 * The shelf alone, inside empty copies of its ancestors so that its selector still finds it.
 * @param {Element} shelf
 */
export function shelfHtml(shelf) {
  let html = withoutOurs(shelf.outerHTML);
  // A copy in a document with no window runs none of the site's custom elements.
  const inert = document.implementation.createHTMLDocument();
  for (let at = shelf.parentElement; at; at = at.parentElement) {
    const end = `</${at.localName}>`;
    html = inert.importNode(at).outerHTML.slice(0, -end.length) + html + end;
  }
  return `<!doctype html>${html}`;
}

/**
 * @param {Element} shelf
 * @param {Selectors} selectors
 */
export function cardsIn(shelf, { card }) {
  return [...shelf.querySelectorAll(card)];
}

/**
 * The first shelf that has cards; a visible one is preferred to a hidden one.
 * @param {Selectors} selectors
 */
export function findShelf({ shelf, card }) {
  const stocked = [...document.querySelectorAll(shelf)].filter((one) => one.querySelector(card));
  return (stocked.length > 1 && stocked.find((one) => one.checkVisibility())) || stocked.at(0);
}

/**
 * Identifies a card: its link, or else its text.
 * @param {Element} card
 */
export function linkOf(card) {
  const link = card.querySelector("a[href]") ?? card.closest("a[href]");
  return link?.getAttribute("href") ?? card.textContent ?? "";
}

/** @param {string} selector */
export function isSelector(selector) {
  try {
    document.createDocumentFragment().querySelector(selector);
    return true;
  } catch {
    return false;
  }
}

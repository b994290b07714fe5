// Tells a page whose shelf the scraper has lost, as after a redesign, from one that has none.

import { tryWorker } from "./messages.js";
import { cardsIn, currentUrl, findShelf, isSelector, pageHtml } from "./page.js";

/** @import { PageLocation } from "../worker/site.js" */

const FEWEST_CARDS = 3;

/**
 * Makes a test of whether an address looks like that of another item of the site.
 * @param {string} url of the page's item
 * @param {string} id
 */
function otherItemTest(url, id) {
  const { pathname, search } = new URL(url);
  const [start] = (pathname + search).split(id);
  return (/** @type {string} */ address) => {
    const other = URL.parse(address);
    const target = other?.host === location.host ? other.pathname + other.search : "";
    return target.includes(start) && !target.includes(id);
  };
}

/**
 * The element that has these links and no more than one address in each of its children.
 * @param {HTMLAnchorElement[]} links
 */
function listOf(links) {
  let list = links[0].parentElement;
  while (list && !list.contains(links[links.length - 1])) list = list.parentElement;
  const holders = [...(list?.children ?? [])].filter((child) => child.querySelector("a[href]"));
  return holders.length >= new Set(links.map(({ href }) => href)).size ? list : null;
}

/**
 * Related items that the page has and the scraper's selectors do not find, if there are any.
 * @param {PageLocation} located
 * @returns {Promise<{shelf: Element, cards: Element[]} | undefined>}
 */
export async function findLostShelf({ url, id }) {
  if (id === null) return;
  const isOtherItem = otherItemTest(url, id);
  const links = [...document.querySelectorAll("a")].filter(({ href }) => isOtherItem(href));
  if (new Set(links.map(({ href }) => href)).size < FEWEST_CARDS) return;
  const onlyList = listOf(links);
  if (onlyList && onlyList !== document.body) return { shelf: onlyList, cards: links };

  const found = await tryWorker("findLostShelf", { url: currentUrl(), html: pageHtml() });
  const selectors = { shelf: found?.shelf ?? "", card: found?.card ?? "" };
  const items = found?.related?.filter((item) => isOtherItem(item.url)) ?? [];
  if (items.length < FEWEST_CARDS || !Object.values(selectors).every(isSelector)) return;
  const shelf = findShelf(selectors);
  return shelf && { shelf, cards: cardsIn(shelf, selectors) };
}

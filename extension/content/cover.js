// A card's picture, and the cover that stands in for a missing one.

import { h, webAddress } from "../shared/dom.js";
import { titleOf } from "../shared/facts.js";
import { tryWorker } from "./messages.js";

/** @import { Item } from "reshelf-api" */

/** @type {Map<string, Promise<string | undefined>>} */
const posters = new Map();
/** @type {{ids: string[], found: Promise<Record<string, string> | undefined>} | undefined} */
let batch;

/**
 * The cards that are drawn together are asked for in one request, and each only once.
 * @param {string} id
 */
function posterFor(id) {
  if (!posters.has(id)) {
    /** @type {string[]} */
    const ids = [];
    const ask = () => {
      batch = undefined;
      return tryWorker("posters", { ids });
    };
    batch ??= { ids, found: Promise.resolve().then(ask) };
    batch.ids.push(id);
    posters.set(
      id,
      batch.found.then((found) => found?.[id]),
    );
  }
  return posters.get(id);
}

/**
 * The title on a colour of its own. It repeats the card's text, so screen readers skip it.
 * @param {Item} item
 */
function coverOf(item) {
  const title = titleOf(item);
  const cover = h("span", { className: "cover", ariaHidden: "true", dir: "auto" });
  const hue = [...title].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 359, 0);
  cover.style.setProperty("--hue", String(hue));
  cover.dataset.title = title.replace(/ \(\d{4}\)$/, "");
  cover.dataset.year = String(item.attributes?.year ?? "");
  return cover;
}

/**
 * @param {Item} item
 * @param {string | undefined} badge
 */
export function pictureOf(item, badge) {
  const picture = h(
    "span",
    { className: "picture" },
    badge && h("span", { className: "badge" }, badge),
  );
  /**
   * @param {string} src
   * @param {ReferrerPolicy} referrerPolicy
   */
  const show = (src, referrerPolicy) => {
    const image = h("img", { alt: "", loading: "lazy", decoding: "async", referrerPolicy, src });
    image.onerror = () => image.replaceWith(coverOf(item));
    picture.prepend(image);
    return image;
  };
  const own = webAddress(item.image);
  if (own) {
    show(own, "");
  } else {
    const cover = coverOf(item);
    picture.prepend(cover);
    posterFor(item.id)?.then((src) => src && cover.after(show(src, "no-referrer")));
  }
  return picture;
}

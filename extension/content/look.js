// Measures the site's own shelf, so that ours can look like it.

/**
 * @typedef {object} Look
 * @property {"column" | "grid" | "row"} flow
 * @property {"beside" | "above" | "none"} picture
 * @property {Record<string, string>} variables for shelf.css
 * @property {string} heading
 * @property {Element} title the element that shows a card's title
 */

const SAMPLE = 12;
const SMALLEST_PICTURE = 32;

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/** @param {Element} element */
function boxOf(element) {
  return element.getBoundingClientRect();
}

/**
 * The element and its ancestors, up to and with `last`.
 * @param {Element} element
 * @param {Element} last
 */
function upTo(element, last) {
  const chain = [element];
  for (let at = element; at !== last && at.parentElement; at = at.parentElement) {
    chain.push(at.parentElement);
  }
  return chain;
}

/**
 * @param {Element[]} cards
 * @param {string[]} titles
 */
function findTitle(cards, titles) {
  for (const card of cards) {
    const walker = document.createTreeWalker(card, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const start = walker.currentNode.textContent?.trim().slice(0, 20);
      const parent = walker.currentNode.parentElement;
      const isTitle = start && titles.some((title) => title.slice(0, 20) === start);
      if (isTitle && parent?.checkVisibility()) return parent;
    }
  }
  return cards[0].querySelector("a") ?? cards[0];
}

/**
 * The card's largest picture, or the frame that stands for one that has not loaded.
 * @param {Element} card
 */
function findPicture(card) {
  const area = (/** @type {Element} */ element) => boxOf(element).width * boxOf(element).height;
  const isLarge = (/** @type {Element} */ element) =>
    Math.min(boxOf(element).width, boxOf(element).height) >= SMALLEST_PICTURE;
  return [...card.querySelectorAll("img, video")]
    .flatMap((image) => upTo(image, card).slice(0, -1).find(isLarge) ?? [])
    .filter((frame) => !frame.textContent?.trim() || area(frame) < 0.8 * area(card))
    .sort((a, b) => area(b) - area(a))
    .at(0);
}

/**
 * The first value of a style, among some elements, that is not its default.
 * @param {Element[]} elements
 * @param {string} property
 * @param {RegExp} unset
 */
function firstSet(elements, property, unset) {
  const values = elements.map((element) => getComputedStyle(element).getPropertyValue(property));
  return values.find((value) => !unset.test(value)) ?? "";
}

const SEE_THROUGH = /^rgba|\/|^transparent$/;

/**
 * @param {string} prefix
 * @param {Element} element
 * @param {string[]} properties
 */
function copied(prefix, element, properties) {
  const style = getComputedStyle(element);
  return Object.fromEntries(
    properties.map((property) => [`--${prefix}-${property}`, style.getPropertyValue(property)]),
  );
}

/**
 * How the cards lie, and how far apart.
 * @param {Element} shelf
 * @param {DOMRect[]} boxes
 */
function flowOf(shelf, boxes) {
  const [first] = boxes;
  const inFirstRow = boxes.filter(({ top }) => Math.abs(top - first.top) < first.height / 2);
  const below = boxes[inFirstRow.length];
  const across = inFirstRow[1] ? Math.abs(inFirstRow[1].left - first.left) - first.width : 16;
  const overflows =
    inFirstRow.length * (first.width + across) > boxOf(shelf).width + first.width / 2;
  /** @type {Look["flow"]} */
  const flow = inFirstRow.length < 2 ? "column" : overflows ? "row" : "grid";
  return { flow, across, down: below ? below.top - first.bottom : 24 };
}

/**
 * @param {Element} shelf
 * @param {Element[]} allCards
 * @param {import("../editor/types.js").Item[]} items what the scraper read from those cards
 * @returns {Look}
 */
export function measure(shelf, allCards, items) {
  const shown = allCards.slice(0, SAMPLE).filter((card) => boxOf(card).height > 0);
  const cards = shown.length ? shown : allCards.slice(0, 1);
  const title = findTitle(
    cards,
    items.flatMap((item) => item.title ?? []),
  );
  const card = cards.find((one) => one.contains(title)) ?? cards[0];
  const frame = findPicture(card);
  const heading = [...shelf.querySelectorAll("h1, h2, h3, h4, [role=heading]")].find(
    (one) => one.checkVisibility() && !allCards.some((other) => other.contains(one)),
  );
  const { across, down, ...lie } = flowOf(shelf, cards.map(boxOf));
  let { flow } = lie;
  let width = boxOf(card).width;
  const wide = boxOf(shelf).width > 560;
  const image = frame ? boxOf(frame) : new DOMRect(0, 0, wide ? 150 : 120, wide ? 150 : 80);

  /** @type {Look["picture"]} */
  let picture = "none";
  if (frame || items.some((item) => item.image)) {
    const stacked = frame ? boxOf(title).top >= image.bottom - 4 : wide;
    picture = stacked || (flow !== "column" && width < image.width + 80) ? "above" : "beside";
  }
  if (picture === "above" && flow === "column" && image.width < 0.7 * width) {
    // A small picture alone on a wide line: the site's styles are missing, or it has none.
    if (wide) [flow, width] = ["grid", image.width];
    else picture = "beside";
  }

  const titleStyle = getComputedStyle(title);
  const box = ["background-color", "border-top", "border-radius", "box-shadow"];
  const face = upTo(title, card).find((one) => isFramed(one) && (!frame || one.contains(frame)));
  const variables = {
    ...copied("shelf", shelf, [...box, "margin", "padding"]),
    ...(face && copied("card", face, box)),
    ...(heading &&
      copied("heading", heading, ["font-family", "font-size", "font-weight", "color"])),
    ...copied("title", title, ["font-family", "font-weight", "color"]),
    "--title-size": `${clamp(parseFloat(titleStyle.fontSize), 12, 20)}px`,
    "--font":
      getComputedStyle(card).fontFamily === getComputedStyle(document.documentElement).fontFamily
        ? titleStyle.fontFamily
        : getComputedStyle(card).fontFamily,
    "--inset": face ? "8px" : "0px",
    "--behind": firstSet(upTo(shelf, document.documentElement), "background-color", SEE_THROUGH),
    "--card-width": `${Math.floor(clamp(width, 96, 480))}px`,
    "--across": `${clamp(across, 8, 32)}px`,
    "--down": `${clamp(down, flow === "column" ? 8 : 16, 32)}px`,
    "--picture-width": `${clamp(image.width, SMALLEST_PICTURE, 320)}px`,
    "--picture-shape": String(clamp(image.width / image.height, 0.5, 2.4)),
    "--picture-radius": frame
      ? firstSet(upTo(frame, card).slice(0, 5), "border-radius", /^0px$/)
      : "4px",
    "--picture-fit": frame && getComputedStyle(frame).objectFit === "contain" ? "contain" : "cover",
  };
  const text = heading instanceof HTMLElement ? heading.innerText.trim().split("\n")[0] : "";
  return { flow, picture, variables, heading: text, title };
}

/**
 * Whether an element is drawn as a box of its own.
 * @param {Element} element
 */
function isFramed(element) {
  const { backgroundColor, borderLeftWidth, boxShadow } = getComputedStyle(element);
  return (
    backgroundColor !== "rgba(0, 0, 0, 0)" || borderLeftWidth !== "0px" || boxShadow !== "none"
  );
}

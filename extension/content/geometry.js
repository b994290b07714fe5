// How the site lays out its cards.

/**
 * @typedef {object} Layout in pixels
 * @property {"column" | "grid" | "row"} flow
 * @property {"beside" | "above" | "none"} picture
 * @property {number} width of a card
 * @property {number} across
 * @property {number} down
 * @property {{width: number, height: number, even: boolean}} frame around a card's picture
 */

const SMALLEST_PICTURE = 32;
const LONGEST_SHAPE = 2.4;
const LONGEST_BADGE = 20; // characters; an element with more text than this is not a picture's frame
const WIDE_SHELF = 560;

/** @param {Element} element */
export function boxOf(element) {
  return element.getBoundingClientRect();
}

/**
 * The element and its ancestors, up to and including `last`.
 * @param {Element} element
 * @param {Element} last
 */
export function upTo(element, last) {
  const chain = [element];
  for (let at = element; at !== last && at.parentElement; at = at.parentElement) {
    chain.push(at.parentElement);
  }
  return chain;
}

/**
 * Rules out broken images, which collapse to the size of their alt text or of one line.
 * @param {Element} element
 */
function couldBePicture(element) {
  const { width, height } = boxOf(element);
  const [short, long] = [Math.min(width, height), Math.max(width, height)];
  return short >= SMALLEST_PICTURE && long <= LONGEST_SHAPE * short;
}

/**
 * The card's largest picture, or its placeholder if it has not loaded yet.
 * @param {Element} card
 */
export function findPicture(card) {
  const area = (/** @type {Element} */ element) => boxOf(element).width * boxOf(element).height;
  return [...card.querySelectorAll("img")]
    .flatMap((image) => upTo(image, card).slice(0, -1).find(couldBePicture) ?? [])
    .filter((frame) => (frame.textContent?.trim().length ?? 0) <= LONGEST_BADGE)
    .sort((a, b) => area(b) - area(a))
    .at(0);
}

/**
 * A frame large enough for every card's picture. `even` means that all have the same shape.
 * @param {Element[]} cards
 * @param {boolean} wide
 */
function frameFor(cards, wide) {
  const boxes = cards.flatMap((card) => findPicture(card) ?? []).map(boxOf);
  if (!boxes.length) {
    const declared = cards[0].querySelector("img[width][height]");
    const [width, height] = ["width", "height"].map((side) => Number(declared?.getAttribute(side)));
    if (Math.min(width, height) >= SMALLEST_PICTURE) return { width, height, even: true };
    return { width: wide ? 168 : 120, height: wide ? 140 : 80, even: false };
  }
  const shapes = boxes.map(({ width, height }) => width / height);
  return {
    width: Math.max(...boxes.map(({ width }) => width)),
    height: Math.max(...boxes.map(({ height }) => height)),
    even: Math.max(...shapes) < 1.15 * Math.min(...shapes),
  };
}

/**
 * @param {number} room the shelf's width
 * @param {DOMRect[]} boxes
 */
export function flowOf(room, boxes) {
  const [first] = boxes;
  const row = boxes.filter(({ top }) => Math.abs(top - first.top) < first.height / 2);
  const below = boxes[row.length];
  const across = row[1] ? Math.abs(row[1].left - first.left) - first.width : 16;
  const overflows = row.length * (first.width + across) > room + first.width / 2;
  /** @type {Layout["flow"]} */
  const flow = row.length < 2 ? "column" : overflows ? "row" : "grid";
  return { flow, width: first.width, across, down: below ? below.top - first.bottom : 24 };
}

/**
 * @param {Element} shelf
 * @param {Element[]} cards
 * @param {Element} title of one of the cards
 * @param {boolean} pictured whether the scraper found pictures
 * @returns {Layout}
 */
export function layoutOf(shelf, cards, title, pictured) {
  const room = boxOf(shelf).width;
  const wide = room > WIDE_SHELF;
  const layout = { ...flowOf(room, cards.map(boxOf)), frame: frameFor(cards, wide) };
  const own = findPicture(cards.find((card) => card.contains(title)) ?? cards[0]);
  if (!pictured) return { ...layout, picture: "none" };
  const stacked = own ? boxOf(title).top >= boxOf(own).bottom - 4 : wide;
  if (layout.flow !== "column") {
    return {
      ...layout,
      picture: stacked || layout.width < layout.frame.width + 80 ? "above" : "beside",
    };
  }
  if (!stacked) return { ...layout, picture: "beside" };
  if (layout.frame.width >= 0.7 * room) return { ...layout, picture: "above" };
  // A small picture alone on its line: the site's styles are missing, or it has none.
  if (!wide) return { ...layout, picture: "beside" };
  return { ...layout, picture: "above", flow: "grid", width: layout.frame.width };
}

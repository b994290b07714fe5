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
const LONGEST_BADGE = 20; // characters; a frame with more text is not a picture's
const WIDE_SHELF = 560;

/** @param {Element} element */
export function boxOf(element) {
  return element.getBoundingClientRect();
}

/**
 * The element and its ancestors, up to and with `last`.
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
 * A broken picture takes the shape of its text or its line, which no real one has.
 * @param {Element} element
 */
function couldBePicture(element) {
  const { width, height } = boxOf(element);
  const [short, long] = [Math.min(width, height), Math.max(width, height)];
  return short >= SMALLEST_PICTURE && long <= LONGEST_SHAPE * short;
}

/**
 * The card's largest picture, or the frame that waits for one.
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
 * A frame that holds any of the cards' pictures. They are `even` if they share one shape.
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
function flowOf(room, boxes) {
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
  const lie = { ...flowOf(room, cards.map(boxOf)), frame: frameFor(cards, wide) };
  const own = findPicture(cards.find((card) => card.contains(title)) ?? cards[0]);
  if (!pictured) return { ...lie, picture: "none" };
  const stacked = own ? boxOf(title).top >= boxOf(own).bottom - 4 : wide;
  if (lie.flow !== "column") {
    return { ...lie, picture: stacked || lie.width < lie.frame.width + 80 ? "above" : "beside" };
  }
  if (!stacked) return { ...lie, picture: "beside" };
  if (lie.frame.width >= 0.7 * room) return { ...lie, picture: "above" };
  // A small picture alone on its line: the site's styles are missing, or it has none.
  if (!wide) return { ...lie, picture: "beside" };
  return { ...lie, picture: "above", flow: "grid", width: lie.frame.width };
}

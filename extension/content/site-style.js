// Measures the site's own shelf, so that ours can look like it.

import { boxOf, findPicture, layoutOf, upTo } from "./geometry.js";

/** @import { Item } from "reshelf-api" */

/**
 * @typedef {object} SiteStyle
 * @property {string} classes for the style sheets
 * @property {Record<string, string | undefined>} variables for the style sheets
 * @property {boolean} pictured
 * @property {string} heading
 * @property {() => boolean} hasChanged whether the site's colours have changed since measuring
 */

const SAMPLE = 12;
const TITLE_START = 20;
const LEAST_CONTRAST = 4.5;
const BOX = ["background-color", "border-top", "border-radius", "box-shadow"];

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
function pixels(value, least, most) {
  return `${Math.min(Math.max(value, least), most)}px`;
}

/**
 * @param {Element[]} cards
 * @param {Item[]} items
 */
function findTitle(cards, items) {
  const starts = new Set(items.map(({ title }) => title?.slice(0, TITLE_START)));
  for (const card of cards) {
    const walker = document.createTreeWalker(card, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const { textContent, parentElement: parent } = walker.currentNode;
      const start = textContent?.trim().slice(0, TITLE_START);
      if (start && starts.has(start) && parent?.checkVisibility()) return parent;
    }
  }
  return cards[0].querySelector("a") ?? cards[0];
}

/**
 * The first value of a style, among some elements, that is not its default.
 * @param {Element[]} elements
 * @param {string} property
 * @param {RegExp} unset
 */
function firstSet(elements, property, unset) {
  const values = elements.map((element) => getComputedStyle(element).getPropertyValue(property));
  return values.find((value) => !unset.test(value));
}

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
 * Whether an element is drawn as a box of its own.
 * @param {Element} element
 */
export function isBoxed(element) {
  const { backgroundColor, borderLeftWidth, boxShadow } = getComputedStyle(element);
  return (
    backgroundColor !== "rgba(0, 0, 0, 0)" || borderLeftWidth !== "0px" || boxShadow !== "none"
  );
}

/**
 * WCAG's relative luminance; NaN for a colour outside sRGB.
 * @param {string} colour as computed
 */
function luminance(colour) {
  const [red, green, blue] = (/^rgba?\((.*)\)/.exec(colour)?.[1] ?? "")
    .split(",")
    .map((channel) => ((Number(channel) / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/**
 * The element's colour, unless it would be hard to read on the background.
 * @param {Element} element
 * @param {string} background
 */
function legibleColour(element, background) {
  const { color } = getComputedStyle(element);
  const ratio = (luminance(color) + 0.05) / (luminance(background) + 0.05);
  return Math.max(ratio, 1 / ratio) < LEAST_CONTRAST ? undefined : color;
}

/**
 * The first opaque background behind an element, or one that suits its text.
 * @param {Element} element
 * @param {Element} text
 */
function backgroundOf(element, text) {
  const opaque = firstSet(upTo(element, document.documentElement), "background-color", /^rgba|\//);
  const isLight = luminance(getComputedStyle(text).color) > 0.3;
  return opaque ?? (isLight ? "rgb(18, 18, 18)" : "rgb(255, 255, 255)");
}

/**
 * @param {Element} shelf
 * @param {Element[]} allCards
 * @param {Item[]} items what the scraper read from those cards
 * @returns {SiteStyle}
 */
export function measure(shelf, allCards, items) {
  const shown = allCards.slice(0, SAMPLE).filter((card) => boxOf(card).height > 0);
  const cards = shown.length ? shown : allCards.slice(0, 1);
  const title = findTitle(cards, items);
  const card = cards.find((one) => one.contains(title)) ?? cards[0];
  const picture = findPicture(card);
  const heading = [...shelf.querySelectorAll("h1, h2, h3, h4, [role=heading]")].find(
    (one) => one.checkVisibility() && !allCards.some((other) => other.contains(one)),
  );
  const face = upTo(title, card).find((one) => isBoxed(one) && one.contains(picture ?? title));
  const pictured = items.some(({ image }) => image);
  const { frame, ...layout } = layoutOf(shelf, cards, title, pictured);
  const behind = backgroundOf(shelf, title);
  const colours = () => getComputedStyle(title).color + backgroundOf(shelf, title);
  const measured = colours();
  const contained = !frame.even || (picture && getComputedStyle(picture).objectFit === "contain");
  const variables = {
    ...copied("shelf", shelf, [...BOX, "margin", "margin-top", "padding"]),
    ...(face && copied("card", face, BOX)),
    ...(heading && copied("heading", heading, ["font-family", "font-size", "font-weight"])),
    ...copied("title", title, ["font-family", "font-weight"]),
    "--heading-color": heading && legibleColour(heading, behind),
    "--title-color": legibleColour(title, backgroundOf(title, title)),
    "--title-size": pixels(parseFloat(getComputedStyle(title).fontSize), 12, 20),
    "--inset": face ? "8px" : "0px",
    "--behind": behind,
    "--card-width": pixels(Math.floor(layout.width), 96, 480),
    "--across": pixels(layout.across, 8, 32),
    "--down": pixels(layout.down, layout.flow === "column" ? 4 : 16, 32),
    "--picture-width": pixels(frame.width, 32, 320),
    "--picture-shape": String(frame.width / frame.height),
    "--picture-radius": picture && firstSet(upTo(picture, card), "border-radius", /^0px$/),
    "--picture-fit": contained ? "contain" : "cover",
  };
  return {
    classes: `${layout.flow} picture-${layout.picture}`,
    variables,
    pictured,
    heading: heading instanceof HTMLElement ? heading.innerText.trim().split("\n")[0] : "",
    hasChanged: () => colours() !== measured,
  };
}

/**
 * @template {HTMLElement} Root
 * @param {Root} element
 * @param {SiteStyle} style
 */
export function applyStyle(element, { variables }) {
  element.style.cssText = "";
  for (const [name, value] of Object.entries(variables))
    element.style.setProperty(name, value ?? "");
  return element;
}

/**
 * Makes an element of ours that floats over the page light or dark, as the page is.
 * @param {HTMLElement} element
 */
export function matchPage(element) {
  const page = document.body ?? document.documentElement;
  element.style.setProperty("--behind", backgroundOf(page, page));
}

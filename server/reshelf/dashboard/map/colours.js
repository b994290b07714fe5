// Sorts a map's points into coloured groups, by any attribute.

import { describeFact, many } from "/shared/words.js";

/** @import { Point } from "reshelf-api" */
/** @import { Attribute } from "/shared/types.js" */

/** @typedef {{name: string, colour: string, has: (point: Point) => boolean}} Group */

// Both palettes work on light and dark backgrounds. The ordered one also varies in lightness.
const DISTINCT = [
  "#3f7fe0",
  "#ee8a1c",
  "#19a187",
  "#e0484f",
  "#9a6be0",
  "#c4ae14",
  "#e673b8",
  "#45bfe3",
  "#9c6a45",
  "#74b83c",
];
const ORDERED = ["#8348c2", "#3d6cc4", "#1f9aae", "#35b678", "#a0c635", "#f0bf1a"];
const GREY = "#8d9794";

/**
 * Bands with about as many points in each.
 * @param {Point[]} points
 * @param {Attribute} attribute
 * @returns {Group[]}
 */
function bands(points, { name, kind }) {
  const type = kind === "date" ? "string" : "number";
  const values = /** @type {(number | string)[]} */ (
    points.map(({ attributes }) => attributes[name]).filter((value) => typeof value === type)
  ).sort((a, b) => Number(a > b) - Number(a < b));
  if (!values.length) return [];
  const starts = [
    ...new Set(ORDERED.map((_, at) => values[Math.floor((at * values.length) / ORDERED.length)])),
  ];
  return starts.map((start, at) => {
    const within = (/** @type {unknown} */ value) =>
      typeof value === type &&
      /** @type {number | string} */ (value) >= start &&
      !(/** @type {number | string} */ (value) >= starts[at + 1]);
    const ends = [start, values.findLast(within) ?? start].map((value) =>
      describeFact(name, value),
    );
    return {
      name: [...new Set(ends)].join(" to "),
      colour: ORDERED[Math.round((at * (ORDERED.length - 1)) / Math.max(1, starts.length - 1))],
      has: ({ attributes }) => within(attributes[name]),
    };
  });
}

/**
 * The commonest values.
 * @param {Point[]} points
 * @param {Attribute} attribute
 * @returns {Group[]}
 */
function commonest(points, { name, kind }) {
  /** @param {Point} point */
  const valuesOf = ({ attributes }) =>
    kind === "flag" ? [attributes[name] ? "yes" : "no"] : many(attributes[name]).map(String);
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const value of points.flatMap(valuesOf)) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, DISTINCT.length)
    .map(([value], at) => ({
      name: value,
      colour: DISTINCT[at],
      has: (point) => valuesOf(point).includes(value),
    }));
}

/**
 * The groups, and each point's colour. A point in several groups takes that of the rarest,
 * so a group may have more points than have its colour.
 * @param {Point[]} points
 * @param {Attribute} attribute
 */
export function colouring(points, attribute) {
  const groups = (["number", "date"].includes(attribute.kind) ? bands : commonest)(
    points,
    attribute,
  );
  const colours = points.map((point) => groups.findLast(({ has }) => has(point))?.colour ?? GREY);
  const rest = new Set(points.filter((_, at) => colours[at] === GREY));
  if (rest.size)
    groups.push({ name: "Other or unknown", colour: GREY, has: (point) => rest.has(point) });
  return { groups, colours };
}

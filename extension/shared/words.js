// Names and values, in plain words.

/** @import { Value } from "./types.js" */

/**
 * @template T
 * @param {T | T[] | undefined} given
 * @returns {T[]}
 */
export function many(given) {
  return given === undefined ? [] : Array.isArray(given) ? given : [given];
}

/** @param {string} attribute */
export function nameOf(attribute) {
  return attribute.replaceAll("_", " ");
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export const MOST_NAMED = 4;
const COMPACT = new Intl.NumberFormat(undefined, { notation: "compact" });
const DECIMAL = new Intl.NumberFormat(undefined, {
  minimumFractionDigits: 1,
  maximumFractionDigits: 1,
});
const MONEY = new Intl.NumberFormat(undefined, { minimumFractionDigits: 2 });
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });

/** @param {number} seconds */
function clock(seconds) {
  const whole = Math.round(seconds);
  const parts = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60, whole % 60];
  return parts
    .slice(parts[0] ? 0 : 1)
    .map((part, index) => String(part).padStart(index ? 2 : 1, "0"))
    .join(":");
}

/**
 * One attribute of an item, as a card would print it: "1984", "★ 7.9", "1.2M views".
 * @param {string} name
 * @param {Value} value
 */
export function describeFact(name, value) {
  if (Array.isArray(value)) return value.slice(0, MOST_NAMED).join(", ");
  if (typeof value === "boolean") return value ? nameOf(name) : "";
  if (typeof value === "string") {
    const day = /^\d{4}-\d\d-\d\d$/.test(value) ? Date.parse(value) : NaN;
    return Number.isNaN(day) ? value : DAY.format(day);
  }
  if (name === "year") return String(value);
  if (name === "rating") return `★ ${DECIMAL.format(value)}`;
  if (name === "price") return MONEY.format(value);
  if (name === "duration") return clock(value);
  if (name === "runtime") return `${value} min`;
  const number = COMPACT.format(value);
  return name.endsWith("s") ? `${number} ${nameOf(name)}` : `${nameOf(name)} ${number}`;
}

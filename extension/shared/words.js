// Names and values, in plain words. Every page loads this, so it makes no Intl formatter until one
// is needed: they are slow to set up.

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

/**
 * The service's message with a capital, unless it starts with the name of a file or a host.
 * @param {string} message
 */
export function sentence(message) {
  return message.replace(/^[a-z]+(?= )/, capital);
}

const MOST_NAMED = 4;
const DAY = /** @type {const} */ ({ dateStyle: "medium", timeZone: "UTC" });
const ONE_DECIMAL = { minimumFractionDigits: 1, maximumFractionDigits: 1 };
const DAYS_IN = { week: 7, month: 30, year: 365 };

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
 * A date that the site gave only as an age, such as "1 month ago", is printed as one.
 * @param {string} day
 * @param {string} precision
 */
export function describeRoughDate(day, precision) {
  if (!(precision in DAYS_IN) || Number.isNaN(Date.parse(day))) return day;
  const unit = /** @type {keyof DAYS_IN} */ (precision);
  const days = (Date.now() - Date.parse(day)) / 86_400_000;
  return new Intl.RelativeTimeFormat().format(-Math.max(1, Math.round(days / DAYS_IN[unit])), unit);
}

/**
 * A price with the currency as the site wrote it, placed as the reader's language places one.
 * @param {number} price
 * @param {string} currency a sign or a code
 */
export function describePrice(price, currency) {
  return new Intl.NumberFormat(undefined, {
    style: "currency",
    currency: "USD",
    currencyDisplay: /\p{L}$/u.test(currency) ? "code" : "narrowSymbol",
    minimumFractionDigits: Number.isInteger(price) ? 0 : 2,
    maximumFractionDigits: 3,
  })
    .formatToParts(price)
    .map(({ type, value }) => (type === "currency" ? currency : value))
    .join("");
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
    return Number.isNaN(day) ? value : new Date(day).toLocaleDateString(undefined, DAY);
  }
  if (name === "year") return String(value);
  if (name === "rating") return `★ ${value.toLocaleString(undefined, ONE_DECIMAL)}`;
  if (name === "price") return value.toLocaleString(undefined, { minimumFractionDigits: 2 });
  if (name === "duration") return clock(value);
  if (name === "runtime") return `${value} min`;
  const number = value.toLocaleString(undefined, { notation: "compact" });
  return name.endsWith("s") ? `${number} ${nameOf(name)}` : `${nameOf(name)} ${number}`;
}

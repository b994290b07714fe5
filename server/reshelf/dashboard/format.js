import { ALL_SITES } from "/shared/client.js";

const PERCENT = new Intl.NumberFormat(undefined, { style: "percent" });
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} site */
export function siteName(site) {
  return site === ALL_SITES ? "all sites" : site;
}

/** @param {number} share */
export function percent(share) {
  return share > 0 && share < 0.005 ? `<${PERCENT.format(0.01)}` : PERCENT.format(share);
}

/**
 * @param {number} count
 * @param {string} one
 */
export function counted(count, one, several = `${one}s`) {
  return `${count.toLocaleString()} ${count === 1 ? one : several}`;
}

/**
 * A date with no time of day comes as midnight in UTC, and is the same day everywhere.
 * @param {string | null} time ISO text
 */
export function day(time) {
  return time ? DAY.format(new Date(time.replace("T00:00:00Z", "T12:00"))) : "";
}

/** @param {string | null} time ISO text */
export function moment(time) {
  return time ? MOMENT.format(new Date(time)) : "";
}

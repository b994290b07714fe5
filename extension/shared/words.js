// Rules and values, in plain words.

/** @import { Condition, Quota, Scalar, Value } from "./types.js" */

export const TESTS = /** @type {const} */ ({
  min: "is at least",
  max: "is at most",
  above: "is above",
  below: "is below",
  is: "is",
  contains: "contains",
  within: "is near this item's",
  same: "matches this item's",
});

/** @typedef {keyof typeof TESTS} Test */

/** @param {Condition} condition */
export function testsOf(condition) {
  return /** @type {Test[]} */ (Object.keys(condition).filter((key) => key in TESTS));
}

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

const GROUPED_FROM = 10_000; // so that years stay as they are
const MOST_NAMED = 4;

/** @param {Scalar | Scalar[] | undefined} given */
function alternatives(given) {
  const values = many(given).map((value) =>
    typeof value === "number" && Math.abs(value) >= GROUPED_FROM
      ? value.toLocaleString()
      : String(value),
  );
  const more = values.length - MOST_NAMED;
  return (more > 1 ? [...values.slice(0, MOST_NAMED), `${more} others`] : values).join(" or ");
}

/**
 * @param {Condition} condition
 * @param {Test} test
 */
function describeTest(condition, test) {
  const value = condition[test];
  if (test === "same") return value ? TESTS.same : "differs from this item's";
  if (test === "within") return `is within ${alternatives(value)} of this item's`;
  if (typeof value === "boolean") return value ? "is yes" : "is no";
  return `${TESTS[test]} ${alternatives(value)}`;
}

/**
 * @param {Condition} condition
 * @returns {string}
 */
function describeCondition(condition) {
  const { attribute, negate, all = [], unless = [] } = condition;
  const tests = testsOf(condition).map((test) => describeTest(condition, test));
  const own = attribute ? [`${nameOf(attribute)} ${tests.join(" and ") || "is yes"}`] : [];
  const joined = [...own, ...all.map(describeCondition)].join(" and ") || "anything goes";
  const text = negate ? `it is not so that ${joined}` : joined;
  return unless.length ? `${text}, unless ${unless.map(describeCondition).join(" or ")}` : text;
}

/** @param {Quota} quota */
export function describeQuota(quota) {
  const { at_least: least, at_most: most, attribute = "" } = quota;
  let amount = `${least} to ${most}`;
  if (most === 0) amount = "Nothing";
  else if (most === undefined) amount = `At least ${least}`;
  else if (!least) amount = `At most ${most}`;
  else if (least === most) amount = `Exactly ${most}`;
  if (!quota.each) return `${amount} where ${describeCondition(quota)}`;
  const values = quota.values === undefined ? "" : ` of ${many(quota.values).join(", ")}`;
  const bare = testsOf(quota).length ? quota : { ...quota, attribute: undefined };
  const narrowed = bare.attribute || bare.all?.length || bare.unless?.length;
  const where = narrowed
    ? ` where ${describeCondition(bare)}`.replace(" where anything goes", "")
    : "";
  return `${amount} for each ${nameOf(attribute)}${values}${where}`;
}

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

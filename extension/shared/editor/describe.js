// A rule in plain words.

import { many, MOST_NAMED, nameOf } from "../words.js";
import { operatorsOf, rowOf } from "./operators.js";

/** @import { Condition, Quota } from "reshelf-api" */
/** @import { Scalar } from "../types.js" */
/** @import { Operator } from "./operators.js" */

const GROUPED_FROM = 10_000; // so that years stay as they are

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
 * @param {Operator} operator
 */
function describeComparison(condition, operator) {
  const value = condition[operator];
  const { label, describe } = rowOf(operator);
  if (describe) return describe(alternatives(value), value);
  if (typeof value === "boolean") return value ? "is yes" : "is no";
  return `${label} ${alternatives(value)}`;
}

/**
 * @param {Condition} condition
 * @returns {string}
 */
function describeCondition(condition) {
  const { attribute, negate, all = [], unless = [] } = condition;
  const comparisons = operatorsOf(condition).map((operator) =>
    describeComparison(condition, operator),
  );
  const own = attribute ? [`${nameOf(attribute)} ${comparisons.join(" and ") || "is yes"}`] : [];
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
  const bare = operatorsOf(quota).length ? quota : { ...quota, attribute: undefined };
  const narrowed = bare.attribute || bare.all?.length || bare.unless?.length;
  const where = narrowed
    ? ` where ${describeCondition(bare)}`.replace(" where anything goes", "")
    : "";
  return `${amount} for each ${nameOf(attribute)}${values}${where}`;
}

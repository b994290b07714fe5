import { find } from "../attributes.js";
import { row } from "../dom.js";
import { many } from "../words.js";
import { blankCondition, clearCondition, conditionEditor } from "./condition.js";
import { checkbox, chips, choice, field, put } from "./controls.js";
import { inputType, operatorsOf } from "./operators.js";

/** @import { Quota } from "reshelf-api" */
/** @import { Form } from "./controls.js" */

const AMOUNTS = { least: "At least", most: "At most", between: "Between", none: "Nothing" };

const COUNT_OR_SHARE = {
  className: "count",
  required: true,
  pattern: String.raw` *(\d+|\d+(\.\d+)? *%|\d+ *\/ *\d+) *`,
  title: "A number of items, or a share such as 50% or 1/3",
};

/** @param {Quota} quota */
function amountOf({ at_least: least, at_most: most }) {
  if (most === undefined) return "least";
  if (least === undefined) return most ? "most" : "none";
  return "between";
}

/**
 * @param {Form} form
 * @param {Quota} quota
 */
function amountControls(form, quota) {
  const amount = amountOf(quota);
  const kind = choice("How many", AMOUNTS, amount, (next) => {
    const number = quota.at_least || quota.at_most || 1;
    put(quota, "at_least", next === "least" || next === "between" ? number : undefined);
    put(quota, "at_most", next === "least" ? undefined : next === "none" ? 0 : number);
    form.redraw();
  });
  /** @param {"at_least" | "at_most"} key */
  const limit = (key) => {
    const change = (/** @type {HTMLInputElement} */ { value }) => {
      quota[key] = Number.isNaN(Number(value)) ? value.replaceAll(" ", "") : Number(value);
      (quota[key] ? form.save : form.redraw)();
    };
    const label = key === "at_least" ? "Fewest" : "Most";
    const properties = { ...COUNT_OR_SHARE, value: String(quota[key]) };
    return amount !== "none" && key in quota && field(label, properties, change);
  };
  const scopes = { where: "where", each: "for each" };
  const scope = choice("Counted", scopes, quota.each ? "each" : "where", (next) => {
    const attribute = find(form.attributes, quota.attribute ?? "");
    clearCondition(quota);
    delete quota.values;
    put(quota, "each", next === "each");
    Object.assign(quota, quota.each ? { attribute: attribute.name } : blankCondition(attribute));
    form.redraw();
  });
  const and = amount === "between" && "and";
  return row(kind, limit("at_least"), and, limit("at_most"), scope);
}

/**
 * @param {Form} form
 * @param {Quota} quota
 */
function eachValues(form, quota) {
  const attribute = find(form.attributes, quota.attribute ?? "");
  const options = { seen: attribute.values, type: inputType(attribute) };
  const control = chips(
    "Value that it holds for",
    many(quota.values),
    (values) => {
      put(quota, "values", values);
      form.save();
    },
    options,
  );
  return row(quota.at_least ? "of these:" : "only these:", control);
}

/**
 * @param {Form} form
 * @param {Quota} quota
 */
export function quotaControls(form, quota) {
  const allowUnknown = (/** @type {boolean} */ allow) => {
    put(quota, "unknown", allow ? "allow" : undefined);
    form.save();
  };
  return [
    amountControls(form, quota),
    conditionEditor(form, quota, Boolean(quota.each) && !operatorsOf(quota).length),
    quota.each && eachValues(form, quota),
    quota.at_most !== undefined &&
      checkbox("Still show items where this is unknown", quota.unknown === "allow", allowUnknown),
  ];
}

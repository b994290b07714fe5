import { find, MAKERS } from "../attributes.js";
import { button, h, row } from "../dom.js";
import { many } from "../words.js";
import { clearComparisons, conditionEditor, isFinished, newCondition } from "./condition.js";
import { checkbox, chips, choice, count, put } from "./controls.js";
import { describeQuota } from "./describe.js";
import { inputType, isOrdered, newComparison, operatorsOf } from "./operators.js";

/** @import { Quota, Rules } from "reshelf-api" */
/** @import { Form } from "./controls.js" */

const AMOUNTS = { least: "At least", most: "At most", between: "Between", none: "Nothing" };

/** @param {Quota} quota */
export function isReady(quota) {
  return isFinished(quota) && !(quota.each && quota.at_least && quota.values === undefined);
}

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
  const number = quota.at_least || quota.at_most || 1;
  const kind = choice("How many", AMOUNTS, amount, (next) => {
    put(quota, "at_least", next === "least" || next === "between" ? number : undefined);
    put(quota, "at_most", next === "least" ? undefined : next === "none" ? 0 : number);
    form.redraw();
  });
  /** @param {"at_least" | "at_most"} key */
  const limit = (key) => {
    const change = (/** @type {number | undefined} */ value) => {
      quota[key] = value;
      (value ? form.save : form.redraw)();
    };
    const label = key === "at_least" ? "Fewest" : "Most";
    return (
      amount !== "none" && key in quota && count(label, quota[key], change, { required: true })
    );
  };
  const scopes = { where: "where", each: "for each" };
  const scope = choice("Counted", scopes, quota.each ? "each" : "where", (next) => {
    const attribute = find(form.attributes, quota.attribute ?? form.attributes[0].name);
    clearComparisons(quota);
    delete quota.values;
    put(quota, "each", next === "each");
    Object.assign(quota, { attribute: attribute.name }, quota.each || newComparison(attribute));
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
      form.redraw();
    },
    options,
  );
  return row(quota.at_least ? "of these:" : "only these:", control);
}

/**
 * @param {Form} form
 * @param {Quota} quota
 * @param {() => void} remove
 * @param {WeakSet<object>} opened the quotas whose controls are showing
 */
function quotaEditor(form, quota, remove, opened) {
  const summary = h("summary");
  const retitle = () => {
    summary.textContent = isReady(quota) ? describeQuota(quota) : "Not saved yet: add a value";
  };
  retitle();
  const inner = {
    ...form,
    save() {
      retitle();
      form.save();
    },
  };
  const allowUnknown = (/** @type {boolean} */ allow) => {
    put(quota, "unknown", allow ? "allow" : undefined);
    form.save();
  };
  const details = h(
    "details",
    { open: opened.has(quota) },
    summary,
    amountControls(inner, quota),
    conditionEditor(inner, quota, Boolean(quota.each) && !operatorsOf(quota).length),
    quota.each && eachValues(inner, quota),
    quota.at_most === 0 &&
      checkbox("Still show items where this is unknown", quota.unknown === "allow", allowUnknown),
  );
  details.ontoggle = () => (details.open ? opened.add(quota) : opened.delete(quota));
  const removal = { className: "plain remove", ariaLabel: `Remove rule: ${summary.textContent}` };
  return h("li", { className: "rule" }, details, button("×", remove, removal));
}

/**
 * @param {Form} form
 * @param {Rules} rules
 * @param {WeakSet<object>} opened
 */
export function quotasEditor(form, rules, opened) {
  const { attributes } = form;
  const quotas = rules.quotas ?? [];
  /** @param {Quota[]} next */
  const replace = (next) => {
    put(rules, "quotas", next);
    form.redraw();
  };
  const ordered = attributes.find(isOrdered) ?? attributes[0];
  const maker =
    attributes.find(({ name }) => MAKERS.includes(name)) ??
    attributes.find((attribute) => !isOrdered(attribute));
  /**
   * @param {string} text
   * @param {Quota} quota
   */
  const adder = (text, quota) =>
    button(text, () => {
      opened.add(quota);
      replace([...quotas, quota]);
    });
  return [
    quotas.length > 0 &&
      h(
        "ul",
        { className: "rules" },
        ...quotas.map((quota, index) =>
          quotaEditor(form, quota, () => replace(quotas.toSpliced(index, 1)), opened),
        ),
      ),
    row(
      adder("+ Quota", { ...newCondition(ordered), at_least: Math.min(3, rules.k ?? 3) }),
      adder("+ Limit repeats", { attribute: maker?.name, each: true, at_most: 2 }),
      adder("+ Block", { attribute: "title", contains: [], at_most: 0 }),
    ),
  ];
}

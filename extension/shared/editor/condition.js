import { find } from "../attributes.js";
import { button, h, row } from "../dom.js";
import { describeFact, many } from "../words.js";
import { attributeChoice, checkbox, chips, choice, field, put } from "./controls.js";
import {
  inputType,
  isOrdered,
  newComparison,
  operatorsFor,
  operatorsOf,
  rowOf,
} from "./operators.js";

/** @import { Condition } from "reshelf-api" */
/** @import { Attribute, Scalar } from "../types.js" */
/** @import { Form } from "./controls.js" */
/** @import { Operator } from "./operators.js" */

/**
 * Whether every list of values in the condition has one. Until then it cannot be saved.
 * @param {Condition} condition
 * @returns {boolean}
 */
export function isFinished(condition) {
  return (
    operatorsOf(condition).every((operator) => many(condition[operator]).length) &&
    [...(condition.all ?? []), ...(condition.unless ?? [])].every(isFinished)
  );
}

/**
 * @param {Attribute} attribute
 * @returns {Condition}
 */
export function newCondition(attribute) {
  return { attribute: attribute.name, ...newComparison(attribute) };
}

/** @param {Condition} condition */
export function clearComparisons(condition) {
  for (const operator of operatorsOf(condition)) delete condition[operator];
}

/**
 * @param {Form} form
 * @param {Condition} condition
 * @param {Attribute} attribute
 * @param {Operator} operator
 */
function valueControl(form, condition, attribute, operator) {
  const value = condition[operator] ?? true;
  /** @param {unknown} next */
  const set = (next, done = form.save) => {
    Object.assign(condition, { [operator]: next });
    done();
  };
  if (typeof value === "boolean") {
    return choice("Value", { true: "yes", false: "no" }, String(value), (key) =>
      set(key === "true"),
    );
  }
  const { operand } = rowOf(operator);
  const setList = (/** @type {Scalar[]} */ values) => set(values, form.redraw);
  if (operand === "words") return chips("Word or phrase", many(value), setList);
  if (operand === "values") {
    const options = { seen: attribute.values, type: inputType(attribute) };
    return chips("Value", many(value), setList, options);
  }
  const type = typeof value === "string" ? "date" : "number";
  return field("Value", { type, step: "any", required: true, value: String(value) }, (input) =>
    set(type === "date" ? input.value : input.valueAsNumber),
  );
}

/**
 * @param {Form} form
 * @param {Condition} condition
 * @param {Attribute} attribute
 * @param {Operator} operator
 */
function comparisonControls(form, condition, attribute, operator) {
  const offered = [...new Set([...operatorsFor(attribute), operator])];
  /** @type {[Operator, string][]} */
  const options = offered
    .filter((other) => other === operator || !(other in condition))
    .map((other) => [other, rowOf(other).label]);
  const operatorChoice = choice("Test", options, operator, (next) => {
    const bothBounds = [operator, next].every((one) => rowOf(one).operand === "bound");
    const kept = bothBounds && { [next]: condition[operator] };
    delete condition[operator];
    Object.assign(condition, kept || newComparison(attribute, next));
    form.redraw();
  });
  return [
    operatorChoice,
    rowOf(operator).prefix,
    valueControl(form, condition, attribute, operator),
  ];
}

/**
 * @param {Attribute} attribute
 * @param {Condition} condition
 */
function seenHint(attribute, condition) {
  const { name, min, max, coverage } = attribute;
  const parts = [];
  if (isOrdered(attribute) && min != null && max != null) {
    parts.push(`Seen here: ${describeFact(name, min)} to ${describeFact(name, max)}.`);
  }
  if (attribute.kind === "date" && "within" in condition) parts.push("Within so many days.");
  if (name === "duration") parts.push("In seconds.");
  if (coverage !== undefined && coverage < 0.9 && attribute.kind !== "flag") {
    parts.push(`Known for ${Math.round(coverage * 100)}% of items.`);
  }
  return parts.length > 0 && h("p", { className: "hint" }, parts.join(" "));
}

/**
 * @param {Form} form
 * @param {Condition} condition
 * @param {string} name
 * @param {boolean} bare whether the attribute stands without an operator, as in "for each channel"
 */
function ownControls(form, condition, name, bare) {
  const attribute = find(form.attributes, name);
  // A flag may be written with no operator, and is left so unless the reader changes it.
  const shown =
    bare || operatorsOf(condition).length
      ? operatorsOf(condition)
      : /** @type {Operator[]} */ (["is"]);
  const chosen = attributeChoice("Attribute", form.attributes, name, (next) => {
    clearComparisons(condition);
    Object.assign(condition, bare ? { attribute: next.name } : newCondition(next));
    form.redraw();
  });
  const comparisons = shown.flatMap((operator, index) => [
    index > 0 && "and",
    ...comparisonControls(form, condition, attribute, operator),
  ]);
  return [row(chosen, ...comparisons), seenHint(attribute, condition)];
}

/**
 * @param {Form} form
 * @param {Condition} condition
 * @param {"all" | "unless"} key
 * @param {string} word
 * @returns {HTMLElement[]}
 */
function parts(form, condition, key, word) {
  const list = condition[key] ?? [];
  return list.map((part) => {
    const remove = () => {
      put(condition, key, list.toSpliced(list.indexOf(part), 1));
      form.redraw();
    };
    const needed = !condition.attribute && list.length === 1;
    return h(
      "div",
      { className: "part", role: "group", ariaLabel: word },
      h(
        "div",
        { className: "row spread" },
        h("strong", {}, word),
        !needed && button("Remove", remove, { className: "plain" }),
      ),
      conditionEditor(form, part),
    );
  });
}

/**
 * @param {Form} form
 * @param {Condition} condition
 * @param {boolean} [bare]
 * @returns {HTMLElement}
 */
export function conditionEditor(form, condition, bare = false) {
  /** @param {"all" | "unless"} key */
  const add = (key) => () => {
    condition[key] = [...(condition[key] ?? []), newCondition(form.attributes[0])];
    form.redraw();
  };
  const negate = (/** @type {boolean} */ on) => {
    put(condition, "negate", on);
    form.save();
  };
  return h(
    "div",
    { className: "condition" },
    ...(condition.attribute ? ownControls(form, condition, condition.attribute, bare) : []),
    ...parts(form, condition, "all", "and"),
    ...parts(form, condition, "unless", "unless"),
    row(
      button("+ and", add("all"), { className: "plain" }),
      button("+ unless", add("unless"), { className: "plain" }),
      (!bare || condition.negate) && checkbox("the opposite", condition.negate, negate),
    ),
  );
}

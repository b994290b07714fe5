import { find } from "../attributes.js";
import { button, h, row } from "../dom.js";
import { describeFact, many } from "../words.js";
import { attributeChoice, checkbox, chips, choice, field, hint, put } from "./controls.js";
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

// Stands for `about` in the menu of attributes.
const TOPIC = { name: "its topic, by meaning", kind: "text" };

/**
 * Whether every attribute and value in the condition has been given. Until then it is not saved.
 * @param {Condition} condition
 * @returns {boolean}
 */
export function isFinished(condition) {
  const values = [...operatorsOf(condition).map((key) => condition[key]), condition.about ?? true];
  return (
    condition.attribute !== "" &&
    values.every((value) => many(value).length) &&
    [...(condition.all ?? []), ...(condition.unless ?? [])].every(isFinished)
  );
}

/**
 * @param {Attribute} [attribute]
 * @returns {Condition}
 */
export function blankCondition(attribute) {
  if (attribute?.name === TOPIC.name) return { about: [] };
  if (!attribute?.name) return { attribute: "" };
  return { attribute: attribute.name, ...newComparison(attribute) };
}

/**
 * What the menu of attributes shows. Undefined for a condition that only joins others.
 * @param {Condition} condition
 */
function subjectOf(condition) {
  return condition.attribute ?? ("about" in condition ? TOPIC.name : undefined);
}

/** @param {Condition} condition */
export function clearCondition(condition) {
  for (const key of operatorsOf(condition)) delete condition[key];
  delete condition.attribute;
  delete condition.about;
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
  const set = (next) => {
    Object.assign(condition, { [operator]: next });
    form.save();
  };
  if (typeof value === "boolean") {
    return choice("Value", { true: "yes", false: "no" }, `${value}`, (key) => set(key === "true"));
  }
  const { operand } = rowOf(operator);
  if (operand === "words") return chips("Word or phrase", many(value), set, { split: true });
  if (operand === "values") {
    const names = attribute.name === "id" ? form.session.review.titles : {};
    const options = { seen: attribute.values, type: inputType(attribute), names };
    return chips("Value", many(value), set, options);
  }
  const [given = ""] = many(value);
  const isDate = given === "" ? attribute.kind === "date" : typeof given === "string";
  const type = operand === "pattern" ? "text" : operand === "bound" && isDate ? "date" : "number";
  return field("Value", { type, step: "any", value: String(given) }, (input) =>
    set(input.value ? (type === "number" ? input.valueAsNumber : input.value) : []),
  );
}

/**
 * @param {Form} form
 * @param {Condition} condition
 */
function topicControl(form, condition) {
  /** @param {Scalar[]} topics */
  const set = (topics) => {
    condition.about = topics;
    form.save();
  };
  return chips("Topic", many(condition.about), set, { split: true });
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
  return parts.length > 0 && hint(parts.join(" "));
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
    bare || !name || name === TOPIC.name || operatorsOf(condition).length
      ? operatorsOf(condition)
      : /** @type {Operator[]} */ (["is"]);
  const offered = bare ? form.attributes : [...form.attributes, TOPIC];
  const chosen = attributeChoice("Attribute", offered, name, (next) => {
    clearCondition(condition);
    Object.assign(condition, bare ? { attribute: next.name } : blankCondition(next));
    form.redraw();
  });
  const comparisons = shown.flatMap((operator, index) => [
    index > 0 && "and",
    ...comparisonControls(form, condition, attribute, operator),
  ]);
  const topics = "about" in condition && [
    name === TOPIC.name ? "is" : "and its topic is",
    topicControl(form, condition),
  ];
  return [row(chosen, ...comparisons, ...(topics || [])), seenHint(attribute, condition)];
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
    const needed = subjectOf(condition) === undefined && list.length === 1;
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
    condition[key] = [...(condition[key] ?? []), blankCondition()];
    form.redraw();
  };
  const negate = (/** @type {boolean} */ on) => {
    put(condition, "negate", on);
    form.save();
  };
  const subject = subjectOf(condition);
  return h(
    "div",
    { className: "condition" },
    ...(subject === undefined ? [] : ownControls(form, condition, subject, bare)),
    ...parts(form, condition, "all", "and"),
    ...parts(form, condition, "unless", "unless"),
    row(
      button("+ and", add("all"), { className: "plain" }),
      button("+ unless", add("unless"), { className: "plain" }),
      (!bare || condition.negate) && checkbox("Invert this condition", condition.negate, negate),
    ),
  );
}

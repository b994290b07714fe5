import { find, isOrdered, startingTest, testsFor } from "../attributes.js";
import { attributeChoice, chips, choice, field, inputType, put, tick } from "./controls.js";
import { button, h } from "../dom.js";
import { describeFact, many, TESTS, testsOf } from "../words.js";

/** @import { Attribute, Condition } from "../types.js" */
/** @import { Form } from "./controls.js" */
/** @import { Test } from "../words.js" */

/**
 * Whether every list of values in the condition has one. Until then it cannot be saved.
 * @param {Condition} condition
 * @returns {boolean}
 */
export function isFinished(condition) {
  return (
    testsOf(condition).every((test) => many(condition[test]).length) &&
    [...(condition.all ?? []), ...(condition.unless ?? [])].every(isFinished)
  );
}

/**
 * @param {Attribute} attribute
 * @returns {Condition}
 */
export function newCondition(attribute) {
  return { attribute: attribute.name, ...startingTest(attribute) };
}

/** @param {Condition} condition */
export function clearTests(condition) {
  for (const test of testsOf(condition)) delete condition[test];
}

/**
 * @param {Form} form
 * @param {Condition} condition
 * @param {Attribute} attribute
 * @param {Test} test
 */
function valueControl(form, condition, attribute, test) {
  const value = condition[test] ?? true;
  /** @param {unknown} next */
  const set = (next, done = form.save) => {
    Object.assign(condition, { [test]: next });
    done();
  };
  if (typeof value === "boolean") {
    return yesOrNo(value, set);
  }
  if (test === "is" || test === "contains") {
    const options = test === "is" ? { seen: attribute.values, type: inputType(attribute) } : {};
    const label = test === "is" ? "Value" : "Word or phrase";
    return chips(label, many(value), (values) => set(values, form.reshape), options);
  }
  const type = typeof value === "string" ? "date" : "number";
  return field("Value", { type, step: "any", required: true, value: String(value) }, (input) =>
    set(type === "date" ? input.value : input.valueAsNumber),
  );
}

/**
 * @param {boolean} value
 * @param {(value: boolean) => void} change
 */
function yesOrNo(value, change) {
  /** @type {[string, string][]} */
  const options = [
    ["true", "yes"],
    ["false", "no"],
  ];
  return choice("Value", options, String(value), (key) => change(key === "true"));
}

/**
 * @param {Form} form
 * @param {Condition} condition
 * @param {Attribute} attribute
 * @param {Test} test
 */
function testControls(form, condition, attribute, test) {
  const offered = [...new Set([...testsFor(attribute), test])];
  /** @type {[Test, string][]} */
  const options = offered
    .filter((other) => other === test || !(other in condition))
    .map((other) => [other, TESTS[other]]);
  const testChoice = choice("Test", options, test, (next) => {
    const bounds = ["min", "max", "above", "below"];
    const kept = bounds.includes(test) && bounds.includes(next) && { [next]: condition[test] };
    delete condition[test];
    Object.assign(condition, kept || startingTest(attribute, next));
    form.reshape();
  });
  return [
    testChoice,
    test === "within" && "within",
    valueControl(form, condition, attribute, test),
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
 * @param {boolean} bare whether the attribute stands without a test, as in "for each channel"
 */
function ownControls(form, condition, name, bare) {
  const attribute = find(form.attributes, name);
  // A flag may be written with no test, and is left so unless the reader changes it.
  const shown =
    bare || testsOf(condition).length ? testsOf(condition) : /** @type {Test[]} */ (["is"]);
  const chosen = attributeChoice("Attribute", form.attributes, name, (next) => {
    clearTests(condition);
    Object.assign(condition, bare ? { attribute: next.name } : newCondition(next));
    form.reshape();
  });
  const tests = shown.flatMap((test, index) => [
    index > 0 && "and",
    ...testControls(form, condition, attribute, test),
  ]);
  return [h("div", { className: "row" }, chosen, ...tests), seenHint(attribute, condition)];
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
      form.reshape();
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
    form.reshape();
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
    h(
      "div",
      { className: "row" },
      button("+ and", add("all"), { className: "plain" }),
      button("+ unless", add("unless"), { className: "plain" }),
      (!bare || condition.negate) && tick("the opposite", condition.negate, negate),
    ),
  );
}

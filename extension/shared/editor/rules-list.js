// The list of quotas and preferences, each under its wording, and the buttons that add one.

import { MAKERS } from "../attributes.js";
import { button, h, row } from "../dom.js";
import { blankCondition } from "./condition.js";
import { field, hint, put } from "./controls.js";
import { isReady, LISTS, same } from "./draft.js";
import { isOrdered } from "./operators.js";
import { preferenceControls } from "./preferences.js";
import { quotaControls } from "./quotas.js";

/** @import { Preference, Quota, Rules } from "reshelf-api" */
/** @import { Form } from "./controls.js" */

/** @typedef {(typeof LISTS)[number]} ListKey */

/**
 * What the service says of a rule, or undefined if it has not stored it.
 * @param {Form} form
 * @param {ListKey} key
 * @param {Quota} rule
 */
function storedLine({ session }, key, rule) {
  const { review, draft } = session;
  const finished = draft.finishedForm(rule);
  /** @type {object[]} */
  const stored = /** @type {Rules} */ (review.rules)[key] ?? [];
  const index = stored.findIndex((other) => same(other, finished));
  return review.lines.find((line) => line.rule === `${key}[${index}]`);
}

/**
 * @param {Form} form
 * @param {Quota | Preference} rule
 */
function lapseControl(form, rule) {
  const until = field("Lapses on", { type: "date", value: rule.until ?? "" }, ({ value }) => {
    put(rule, "until", value || undefined);
    form.save();
  });
  return h("label", { className: "row hint" }, "Lapses on", until, "(optional)");
}

/**
 * @param {Form} form
 * @param {Rules} rules
 * @param {ListKey} key
 * @param {Quota & Preference} rule
 */
function ruleItem(form, rules, key, rule) {
  const [summary, unfinished] = [h("summary", {}, "Not saved yet"), hint("")];
  const warning = h("p", { className: "warning" });
  const controls = (key === "quotas" ? quotaControls : preferenceControls)(form, rule);
  const details = h("details", {}, summary, ...controls, lapseControl(form, rule));
  details.open = form.opened.has(rule);
  details.ontoggle = () => (details.open ? form.opened.add(rule) : form.opened.delete(rule));
  const remove = () => {
    /** @type {any[]} */
    const others = (rules[key] ?? []).filter((other) => other !== rule);
    put(rules, key, others);
    form.redraw();
  };
  const removal = button("×", remove, { className: "plain remove" });
  form.onUpdate(() => {
    const line = storedLine(form, key, rule);
    summary.textContent = line ? line.text : "Not saved yet";
    removal.ariaLabel = `Remove rule: ${summary.textContent}`;
    warning.textContent = line?.problem ?? "";
    const stays = line ? " Until then, the saved rule holds." : "";
    unfinished.textContent = isReady(rule) ? "" : `Fill in what is missing to save it.${stays}`;
  });
  return h("li", { className: "rule" }, details, unfinished, warning, removal);
}

/**
 * @param {Form} form
 * @param {Rules} rules
 */
export function rulesList(form, rules) {
  const { attributes } = form;
  const ordered = attributes.find(isOrdered) ?? attributes[0];
  const maker =
    attributes.find(({ name }) => MAKERS.includes(name)) ??
    attributes.find((attribute) => !isOrdered(attribute));
  /**
   * @param {string} text
   * @param {ListKey} key
   * @param {any} rule
   */
  const adder = (text, key, rule) =>
    button(text, () => {
      form.opened.add(rule);
      rules[key] = [...(rules[key] ?? []), rule];
      form.redraw();
    });
  const items = LISTS.flatMap((key) =>
    (rules[key] ?? []).map((rule) => ruleItem(form, rules, key, rule)),
  );
  const fewest = Math.min(3, rules.k ?? 3);
  return [
    items.length > 0 && h("ul", { className: "rules" }, ...items),
    row(
      adder("+ Quota", "quotas", { ...blankCondition(ordered), at_least: fewest }),
      adder("+ Limit repeats", "quotas", { attribute: maker?.name, each: true, at_most: 2 }),
      adder("+ Block", "quotas", { attribute: "title", contains: [], at_most: 0 }),
      adder("+ Prefer", "prefer", { ...blankCondition(), weight: 0.5 }),
    ),
  ];
}

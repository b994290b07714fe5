import { find } from "../attributes.js";
import { row } from "../dom.js";
import { blankCondition, clearCondition, conditionEditor } from "./condition.js";
import { attributeChoice, choice, slider } from "./controls.js";
import { isOrdered } from "./operators.js";

/** @import { Preference } from "reshelf-api" */
/** @import { Form } from "./controls.js" */

/**
 * @param {Form} form
 * @param {Preference} preference
 */
export function preferenceControls(form, preference) {
  const { weight = 0.5, toward, attribute = "" } = preference;
  const ordered = form.attributes.filter(isOrdered);
  const signs = { 1: "Prefer", "-1": "Avoid" };
  const sign = choice("Prefer or avoid", signs, weight < 0 ? "-1" : "1", (next) => {
    preference.weight = Number(next) * Math.abs(preference.weight ?? 0.5);
    form.redraw();
  });
  const kinds = { where: "items where", high: "a higher", low: "a lower" };
  const kind = choice("Which items", kinds, toward ?? "where", (next) => {
    const current = find(form.attributes, attribute);
    clearCondition(preference);
    for (const key of /** @type {const} */ (["toward", "negate", "all", "unless"])) {
      delete preference[key];
    }
    const scaled = { attribute: isOrdered(current) ? attribute : "", toward: next };
    Object.assign(preference, next === "where" ? blankCondition() : scaled);
    form.redraw();
  });
  const scale = attributeChoice("Attribute", ordered, attribute, ({ name }) => {
    preference.attribute = name;
    form.redraw();
  });
  return [
    row(sign, kind, toward && scale),
    !toward && conditionEditor(form, preference),
    slider("How much", Math.abs(weight), (value) => {
      preference.weight = weight < 0 ? -value : value;
      form.save();
    }),
  ];
}

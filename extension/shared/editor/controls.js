// Form controls that report each finished change.

import { find } from "../attributes.js";
import { button, h } from "../dom.js";
import { nameOf } from "../words.js";

/** @import { Attribute, Scalar } from "../types.js" */

/**
 * What the editor's parts share. They change the rules in place, then call `save`; or `redraw`,
 * which also draws the form again.
 * @typedef {{attributes: Attribute[], save: () => void, redraw: () => void}} Form
 */

/**
 * @template {string} Key
 * @param {string} label
 * @param {Record<Key, string> | [Key, string][]} options values and their labels
 * @param {string} chosen
 * @param {(key: Key) => void} change
 */
export function choice(label, options, chosen, change) {
  const pairs = Array.isArray(options) ? options : Object.entries(options);
  const select = h(
    "select",
    { ariaLabel: label, onchange: () => change(/** @type {Key} */ (select.value)) },
    ...pairs.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );
  return select;
}

/**
 * @param {string} label
 * @param {Attribute[]} attributes
 * @param {string} chosen
 * @param {(attribute: Attribute) => void} change
 */
export function attributeChoice(label, attributes, chosen, change) {
  const names = new Set([...attributes.map(({ name }) => name), chosen]);
  /** @type {[string, string][]} */
  const options = [...names].map((name) => [name, nameOf(name)]);
  return choice(label, options, chosen, (name) => change(find(attributes, name)));
}

/**
 * An input whose change is reported only if the browser finds the value valid.
 * @param {string} label
 * @param {Partial<HTMLInputElement>} properties
 * @param {(input: HTMLInputElement) => void} change
 */
export function field(label, properties, change) {
  const input = h("input", { ariaLabel: label, ...properties });
  input.onchange = () => input.reportValidity() && change(input);
  return input;
}

/**
 * @param {string} label
 * @param {number | undefined} value
 * @param {(value: number | undefined) => void} change
 * @param {Partial<HTMLInputElement>} [properties]
 */
export function count(label, value, change, properties = {}) {
  return field(
    label,
    { type: "number", min: "0", className: "count", value: String(value ?? ""), ...properties },
    (input) => change(input.value ? input.valueAsNumber : undefined),
  );
}

/**
 * @param {string} label
 * @param {boolean | undefined} checked
 * @param {(checked: boolean) => void} change
 */
export function checkbox(label, checked, change) {
  const input = field(label, { type: "checkbox", checked }, () => change(input.checked));
  return h("label", { className: "tick" }, input, label);
}

/**
 * A number from 0 to 1.
 * @param {string} label
 * @param {number} value
 * @param {(value: number) => void} change
 */
export function slider(label, value, change) {
  const range = { type: "range", min: "0", max: "1", step: "0.05", value: String(value) };
  const input = field(label, range, () => change(input.valueAsNumber));
  const output = h("span", { className: "hint" });
  input.oninput = () => (output.textContent = `${Math.round(input.valueAsNumber * 100)}%`);
  output.textContent = `${Math.round(value * 100)}%`;
  return h("label", { className: "row" }, label, input, output);
}

/**
 * A list of values, to pick from those seen on the site or to type.
 * @param {string} label
 * @param {Scalar[]} values
 * @param {(values: Scalar[]) => void} change
 * @param {{seen?: Attribute["values"], type?: string}} [options]
 */
export function chips(label, values, change, { seen = [], type = "text" } = {}) {
  const add = (/** @type {Scalar} */ value) => change([...new Set([...values, value])]);
  const offered = seen.filter(({ value }) => !values.includes(value));
  /** @type {[string, string][]} */
  const options = offered.map(({ value, count }, index) => [`${index}`, `${value} (${count})`]);
  const typed = {
    type,
    step: "any",
    placeholder: offered.length ? "or type one" : "add…",
  };
  return h(
    "span",
    { className: "chips" },
    ...values.map((value) =>
      button(String(value), () => change(values.filter((other) => other !== value)), {
        className: "chip",
        ariaLabel: `Remove ${value}`,
      }),
    ),
    offered.length > 0 &&
      choice(`${label}, seen on this site`, [["", "pick…"], ...options], "", (index) =>
        add(offered[Number(index)].value),
      ),
    field(label, typed, (input) => {
      if (input.value.trim()) add(type === "number" ? input.valueAsNumber : input.value.trim());
    }),
  );
}

/**
 * Sets a key, or removes it if the value is empty, so that the service's default applies.
 * @template {object} Target
 * @template {keyof Target} Key
 * @param {Target} target
 * @param {Key} key
 * @param {Target[Key] | undefined} value
 */
export function put(target, key, value) {
  const empty = value === undefined || value === false || (Array.isArray(value) && !value.length);
  if (empty) delete target[key];
  else target[key] = value;
}

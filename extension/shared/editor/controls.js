// Form controls that report each finished change.

import { find } from "../attributes.js";
import { button, fill, h } from "../dom.js";
import { nameOf } from "../words.js";
import { afterClick, keepingFocus } from "./redrawing.js";

/** @import { Attribute, Scalar } from "../types.js" */
/** @import { Session } from "./session.js" */

/**
 * What the editor's parts share. They change the rules in place, then call `save`; or `redraw`,
 * which also draws the form again.
 * @typedef {object} Form
 * @property {Attribute[]} attributes
 * @property {Session} session
 * @property {WeakSet<object>} opened the rules whose controls are showing
 * @property {() => void} save
 * @property {() => void} redraw
 * @property {(update: () => void) => void} onUpdate calls `update` after each draw and save
 */

const CHIPS_SHOWN = 50; // at first: a blocklist may hold thousands

/** @param {string} text */
export function hint(text) {
  return h("p", { className: "hint" }, text);
}

/**
 * Says why a part of the rules does not apply, whenever that is so.
 * @param {Form} form
 * @param {string} key
 */
export function warningFor(form, key) {
  const warning = h("p", { className: "warning" });
  form.onUpdate(() => {
    const line = form.session.review.lines.find(({ rule }) => rule === key);
    warning.textContent = line?.problem ?? "";
  });
  return warning;
}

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
  const options = [...names].map((name) => [name, nameOf(name) || "choose…"]);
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
 * The parts of a list typed with commas. A phrase in quotation marks stays whole.
 * @param {string} text
 */
function listed(text) {
  const parts = text.match(/\s*["“][^"”]*["”]|[^,，、]+/g) ?? [];
  return parts.map((part) => part.trim().replace(/^["“](.*)["”]$/, "$1")).filter(Boolean);
}

/**
 * A list of values, to pick from those seen on the site or to type.
 * @param {string} label
 * @param {Scalar[]} given
 * @param {(values: Scalar[]) => void} change
 * @param {object} [options]
 * @param {Attribute["values"]} [options.seen]
 * @param {string} [options.type] of the input
 * @param {boolean} [options.split] whether a comma always separates two values
 * @param {Record<string, string>} [options.names] to show in place of values
 */
export function chips(label, given, change, { seen = [], type = "text", split, names } = {}) {
  let values = given;
  let shown = CHIPS_SHOWN;
  const element = h("span", { className: "chips" });
  const present = h("span");

  /** @param {Scalar[]} next */
  function set(next) {
    values = [...new Set(next)];
    change(values);
    afterClick(() => keepingFocus(element, draw));
  }

  /** @param {Scalar} value */
  function chip(value) {
    const text = names && Object.hasOwn(names, `${value}`) ? names[`${value}`] : `${value}`;
    const remove = () => set(values.filter((other) => other !== value));
    return button(text, remove, { className: "chip", ariaLabel: `Remove ${text}` });
  }

  function draw() {
    const showAll = () => {
      shown = Infinity;
      draw();
    };
    const hidden = values.length - shown;
    const more = hidden > 0 && button(`${hidden} earlier…`, showAll, { className: "plain" });
    fill(present, more, ...values.slice(-shown).map(chip));
  }

  /** @type {[string, string][]} */
  const options = seen.map(({ value, count }, index) => [`${index}`, `${value} (${count})`]);
  const menu = choice(`${label}, seen on this site`, [["", "pick…"], ...options], "", (index) => {
    menu.value = "";
    set([...values, seen[Number(index)].value]);
  });
  const isSeen = (/** @type {string} */ text) =>
    seen.some(({ value }) => `${value}`.toLowerCase() === text.toLowerCase());
  const typed = { type, step: "any", placeholder: seen.length ? "or type one" : "add…" };
  const input = field(label, typed, () => {
    const text = input.value.trim();
    input.value = "";
    if (!text) return;
    // A name may hold a comma, as "Tyler, The Creator" does.
    const parts = split || (!isSeen(text) && listed(text).some(isSeen)) ? listed(text) : [text];
    set([...values, ...(type === "number" ? [Number(text)] : parts)]);
  });
  draw();
  return fill(element, present, seen.length > 0 && menu, input);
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

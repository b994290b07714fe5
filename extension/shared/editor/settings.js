import { h } from "../dom.js";
import { checkbox, chips, choice, count, field, put, slider, warningFor } from "./controls.js";

/** @import { Rules } from "reshelf-api" */
/** @import { Form } from "./controls.js" */

/** @type {Record<Required<Rules>["method"], string>} */
const METHODS = {
  guided: "guided (recommended)",
  consul: "CONSUL",
  post_process: "this page's list only",
  private_rank: "PrivateRank",
  private_walk: "PrivateWalk",
  etp: "recovered coordinates",
};

/** @type {Record<Required<Rules>["hide_seen"], string>} */
const HIDE_SEEN = {
  opened: "what I have opened",
  finished: "what I have finished",
  never: "nothing",
};

/**
 * Controls for the rules that are a single value.
 * @param {Form} form
 * @param {Rules} rules
 * @param {{people?: boolean}} site
 */
export function settingsEditor(form, rules, site) {
  /**
   * @template {keyof Rules} Key
   * @param {Key} key
   * @returns {(value: Rules[Key]) => void}
   */
  const setter =
    (key, done = form.save) =>
    (value) => {
      put(rules, key, value);
      done();
    };
  /**
   * @param {string} label
   * @param {(label: string) => HTMLElement} control
   */
  const setting = (label, control) => h("div", { className: "row spread" }, label, control(label));
  /** @param {"also_from" | "topics"} key */
  const names = (key) => (/** @type {string} */ label) =>
    chips(label, rules[key] ?? [], (values) => setter(key)(values.map(String)), { split: true });
  const { model } = rules;
  return [
    setting("Items on the shelf", (label) =>
      count(label, rules.k, setter("k"), { min: "1", placeholder: "auto" }),
    ),
    setting("Hide", (label) =>
      choice(label, HIDE_SEEN, rules.hide_seen ?? "opened", setter("hide_seen")),
    ),
    checkbox("Also draw on the shelves of items in my history", rules.personal, setter("personal")),
    setting("Most pages to read for one shelf", (label) =>
      count(label, rules.budget, setter("budget"), { placeholder: "12" }),
    ),
    setting("Of those, for better items", (label) =>
      count(label, rules.refine, setter("refine"), { placeholder: "auto" }),
    ),
    setting("Search", (label) =>
      choice(label, METHODS, rules.method ?? "guided", setter("method")),
    ),
    setting("Also from these sites", names("also_from")),
    warningFor(form, "also_from"),
    (!site.people || rules.topics) && setting("Topics to estimate from titles", names("topics")),
    setting("Rating model", (label) =>
      field(label, { value: model?.name ?? "", placeholder: "none" }, ({ value }) => {
        const name = value.trim();
        setter("model", form.redraw)(name ? { ...model, name } : undefined);
      }),
    ),
    model &&
      slider("The model's weight", model.weight ?? 0.5, (weight) => {
        model.weight = weight;
        form.save();
      }),
  ];
}

import { chips, choice, count, field, put, slider, tick } from "./controls.js";
import { h } from "../dom.js";

/** @import { Rules, Site } from "../types.js" */
/** @import { Form } from "./controls.js" */

const METHODS = Object.entries({
  guided: "guided (recommended)",
  consul: "CONSUL",
  post_process: "this page's list only",
  private_rank: "PrivateRank",
  private_walk: "PrivateWalk",
  etp: "recovered coordinates",
});

const HIDE_SEEN = Object.entries({
  opened: "what I have opened",
  finished: "what I have finished",
  never: "nothing",
});

/**
 * The rules that are one value each.
 * @param {Form} form
 * @param {Rules} rules
 * @param {Site} site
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
  const row = (label, control) => h("div", { className: "row spread" }, label, control(label));
  /** @param {"also_from" | "topics"} key */
  const names = (key) => (/** @type {string} */ label) =>
    chips(label, rules[key] ?? [], (values) => setter(key, form.reshape)(values.map(String)));
  const { model } = rules;
  return [
    row("Items on the shelf", (label) =>
      count(label, rules.k, setter("k"), { min: "1", placeholder: "auto" }),
    ),
    row("Hide", (label) =>
      choice(label, HIDE_SEEN, rules.hide_seen ?? "opened", setter("hide_seen")),
    ),
    tick("Also draw on the shelves of items in my history", rules.personal, setter("personal")),
    row("Most pages to read for one shelf", (label) =>
      count(label, rules.budget, setter("budget"), { placeholder: "12" }),
    ),
    row("Search", (label) => choice(label, METHODS, rules.method ?? "guided", setter("method"))),
    row("Also from these sites", names("also_from")),
    (!site.people || rules.topics) && row("Topics to estimate from titles", names("topics")),
    row("Rating model", (label) =>
      field(label, { value: model?.name ?? "", placeholder: "none" }, ({ value }) => {
        const name = value.trim();
        setter("model", form.reshape)(name ? { ...model, name } : undefined);
      }),
    ),
    model &&
      slider("The model's weight", model.weight ?? 0.5, (weight) => {
        model.weight = weight;
        form.save();
      }),
  ];
}

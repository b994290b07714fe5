// Calibration and independence: the rules that shape the whole list.

import { find, POPULARITY } from "../attributes.js";
import { h, row } from "../dom.js";
import {
  attributeChoice,
  checkbox,
  chips,
  choice,
  field,
  hint,
  put,
  slider,
  warningFor,
} from "./controls.js";
import { hasTarget } from "./draft.js";
import { inputType, isOrdered } from "./operators.js";

/** @import { Calibrate, IndependentOf, Rules } from "reshelf-api" */
/** @import { Child } from "../dom.js" */
/** @import { Attribute } from "../types.js" */
/** @import { Form } from "./controls.js" */

/**
 * @param {Form} form
 * @param {IndependentOf} grouping
 * @param {number} strength the service's default
 * @param {string} defaultCuts
 */
function groupingControls(form, grouping, strength, defaultCuts) {
  const attribute = find(form.attributes, grouping.attribute);
  const cuts = chips(
    "Cut between groups",
    grouping.cuts ?? [],
    (values) => {
      put(grouping, "cuts", /** @type {(number | string)[]} */ (values));
      form.redraw();
    },
    { type: inputType(attribute) },
  );
  const cut = isOrdered(attribute) || grouping.cuts;
  return [
    cut && row("Split at", cuts),
    cut && !grouping.cuts && hint(`If left empty: ${defaultCuts}.`),
    slider("Strength", grouping.strength ?? strength, (value) => {
      grouping.strength = value;
      form.save();
    }),
  ];
}

/**
 * @param {Form} form
 * @param {Calibrate} calibrate
 * @param {Record<string, number>} shares
 */
function sharesControls(form, calibrate, shares) {
  const names = Object.keys(shares);
  const seen = find(form.attributes, calibrate.attribute).values;
  const categories = chips(
    "Category",
    names,
    (next) => {
      calibrate.to = Object.fromEntries(next.map((name) => [name, shares[String(name)] ?? 1]));
      form.redraw();
    },
    { seen },
  );
  const rows = names.map((name) => {
    const number = { type: "number", min: "0", step: "any", required: true, className: "count" };
    const share = field(`Share of ${name}`, { ...number, value: `${shares[name]}` }, (input) => {
      shares[name] = input.valueAsNumber;
      form.save();
    });
    return h("label", { className: "row" }, share, `parts ${name}`);
  });
  return [categories, ...rows];
}

/**
 * @param {Form} form
 * @param {Rules} rules
 * @param {Attribute[]} offered
 */
function calibrateControls(form, rules, offered) {
  const { calibrate } = rules;
  if (!calibrate) return [];
  const shares = typeof calibrate.to === "object" ? calibrate.to : null;
  const targets = { history: "my history", shares: "shares that I set" };
  return [
    row(
      attributeChoice("Attribute to match", offered, calibrate.attribute, ({ name }) => {
        rules.calibrate = {
          attribute: name,
          to: shares ? {} : "history",
          strength: calibrate.strength,
        };
        form.redraw();
      }),
      "as in",
      choice("Target mix", targets, shares ? "shares" : "history", (target) => {
        calibrate.to = target === "history" ? target : {};
        form.redraw();
      }),
    ),
    ...(shares ? sharesControls(form, calibrate, shares) : []),
    !hasTarget(calibrate) && hint("Add a category to save this. Until then, the saved mix holds."),
    ...groupingControls(
      form,
      calibrate,
      0.5,
      "years and dates by decade, other numbers by value or by quartile",
    ),
  ];
}

/**
 * @param {Form} form
 * @param {Rules} rules
 * @param {Attribute[]} offered
 */
function independenceControls(form, rules, offered) {
  const grouping = rules.independent_of;
  if (!grouping) return [];
  const chosen = attributeChoice("Attribute to ignore", offered, grouping.attribute, ({ name }) => {
    rules.independent_of = { attribute: name, strength: grouping.strength };
    form.redraw();
  });
  return [
    row(chosen),
    ...groupingControls(form, grouping, 1, "at the median of the items lately read on this site"),
  ];
}

/**
 * @param {Form} form
 * @param {Rules} rules
 */
export function balanceEditor(form, rules) {
  const offered = form.attributes.filter(({ name }) => name !== "title" && name !== "id");
  /**
   * @param {"calibrate" | "independent_of"} key
   * @param {string} label
   * @param {Attribute | undefined} first
   * @param {Child[]} controls
   */
  const section = (key, label, first = offered[0], controls = []) =>
    (first || rules[key]) &&
    h(
      "div",
      { className: "balance" },
      checkbox(label, key in rules, (on) => {
        put(rules, key, on && first ? { attribute: first.name } : undefined);
        form.redraw();
      }),
      controls.length > 0 && h("div", { className: "part" }, ...controls),
      warningFor(form, key),
    );
  return [
    section(
      "calibrate",
      "Match a mix",
      offered.find(({ kind }) => kind === "list"),
      calibrateControls(form, rules, offered),
    ),
    section(
      "independent_of",
      "Rank without regard to an attribute",
      offered.find(({ name }) => POPULARITY.includes(name)),
      independenceControls(form, rules, offered),
    ),
  ];
}

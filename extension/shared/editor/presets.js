// Ready-made rules. Toggling a preset adds or removes its own rules and keeps the others.

import { MAKERS, middle, POPULARITY } from "../attributes.js";
import { many, nameOf } from "../words.js";
import { isOrdered } from "./operators.js";

/** @import { Quota, Rules } from "reshelf-api" */
/** @import { Attribute, Preset, Site } from "../types.js" */

/**
 * Two items each from before, in and after the decade that the site shows most.
 * @param {Attribute} year
 * @param {Quota[]} present
 */
function acrossTheDecades(year, present) {
  const thisYear = new Date().getFullYear();
  const usual = Math.min(Number(year.median ?? thisYear), thisYear - 10);
  const earlier = present.find(
    ({ attribute, min, max, at_least: least }) =>
      attribute === year.name && least === 2 && max === Number(min) + 9,
  );
  const start = Number(earlier?.min ?? Math.floor(usual / 10) * 10);
  const spans = [{ max: start - 1 }, { min: start, max: start + 9 }, { min: start + 10 }];
  return {
    name: "Across the decades",
    description: `At least two each from before, in and after the ${start}s`,
    rules: { quotas: spans.map((span) => ({ attribute: year.name, ...span, at_least: 2 })) },
  };
}

/**
 * @param {Attribute} count
 * @param {Quota[]} present
 */
function hiddenGems(count, present) {
  const quota = { attribute: count.name, at_least: 4 };
  const earlier = present.find(
    ({ below, ...rest }) => below && canonical(rest) === canonical(quota),
  );
  return {
    name: "Hidden gems",
    description: `At least four with fewer ${count.name} than most here`,
    rules: { quotas: [{ ...quota, below: earlier?.below ?? middle(count) }] },
  };
}

/**
 * Presets for any site. Medians change as more items are seen, so an active one keeps its numbers.
 * @param {Attribute[]} attributes
 * @param {Quota[]} present
 * @returns {(Preset | undefined | false)[]}
 */
function general(attributes, present) {
  /** @param {string[]} names */
  const first = (names) => names.flatMap((name) => attributes.filter((a) => a.name === name)).at(0);
  const popularity = first(POPULARITY);
  const year = first(["year"]);
  const maker = first(MAKERS);
  const taste =
    first(["genres", "tags", "categories", "category", "topic"]) ??
    attributes.find(({ kind, name }) => kind === "list" && name !== "estimated") ??
    maker;
  const counted = popularity && isOrdered(popularity) && popularity;
  return [
    counted && counted.median != null && hiddenGems(counted, present),
    year && acrossTheDecades(year, present),
    taste && {
      name: "Like my history",
      description: `The same mix of ${nameOf(taste.name)} as in your history`,
      rules: { calibrate: { attribute: taste.name, to: "history", strength: 0.5 } },
    },
    counted && {
      name: "Ignore popularity",
      description: `The number of ${counted.name} makes no difference to an item's chance`,
      rules: { independent_of: { attribute: counted.name } },
    },
    maker && {
      name: `Not this ${maker.name} again`,
      description: `Nothing from the ${maker.name} of the page that you are on`,
      rules: { quotas: [{ attribute: maker.name, same: true, at_most: 0 }] },
    },
  ];
}

/**
 * JSON that is the same for the same rule, whatever the order of its keys.
 * @param {unknown} value
 * @returns {string}
 */
function canonical(value) {
  const [only, ...others] = many(value);
  if (others.length) return `[${[only, ...others].map(canonical)}]`;
  if (!only || typeof only !== "object") return JSON.stringify(only);
  const entries = Object.entries(only).filter(([, part]) => part !== undefined);
  return `{${entries.map(([key, part]) => `${key}:${canonical(part)}`).sort()}}`;
}

/**
 * The scraper's own presets, then the general ones that the site's attributes allow.
 * @param {Site} site
 * @param {Rules} rules
 * @returns {Preset[]}
 */
export function presetsFor(site, { quotas = [] }) {
  const isNew = (/** @type {Preset} */ preset) =>
    site.presets.every(
      (own) =>
        own.name.toLowerCase() !== preset.name.toLowerCase() &&
        canonical(own.rules) !== canonical(preset.rules),
    );
  const offered = /** @type {Preset[]} */ (general(site.attributes, quotas).filter(Boolean));
  return [...site.presets, ...offered.filter(isNew)];
}

/**
 * @param {Rules} rules
 * @param {Preset} preset
 */
export function includes(rules, preset) {
  const { quotas = [], ...others } = preset.rules;
  const present = new Set(rules.quotas?.map(canonical));
  return (
    quotas.every((quota) => present.has(canonical(quota))) &&
    Object.entries(others).every(
      ([key, value]) => canonical(rules[/** @type {keyof Rules} */ (key)]) === canonical(value),
    )
  );
}

/**
 * The rules with the preset taken out if they include it, else with it added.
 * @param {Rules} rules
 * @param {Preset} preset
 * @returns {Rules}
 */
export function toggled(rules, preset) {
  const { quotas: added = [], ...others } = structuredClone(preset.rules);
  const own = new Set(added.map(canonical));
  const kept = (rules.quotas ?? []).filter((quota) => !own.has(canonical(quota)));
  if (!includes(rules, preset)) return { ...rules, ...others, quotas: [...kept, ...added] };
  const rest = Object.entries(rules).filter(([key]) => !(key in others));
  return { ...Object.fromEntries(rest), quotas: kept };
}

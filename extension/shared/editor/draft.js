// The rules as they stand in the form, where some may be half made.

import { isFinished } from "./condition.js";
import { put } from "./controls.js";
import { operatorsOf } from "./operators.js";

/** @import { Calibrate, Quota, Rules } from "reshelf-api" */

export const LISTS = /** @type {const} */ (["quotas", "prefer"]);

/**
 * Whether two JSON values are equal, whatever the order of their keys.
 * @param {any} one
 * @param {any} other
 * @returns {boolean}
 */
export function same(one, other) {
  if (!one || !other || typeof one !== "object" || typeof other !== "object") return one === other;
  return Object.keys({ ...one, ...other }).every((key) => same(one[key], other[key]));
}

/** @param {Quota} rule a quota or a preference */
export function isReady(rule) {
  // "Nothing for each channel", with no channel named, would block every item.
  const blocksAll = rule.at_most === 0 && !operatorsOf(rule).length;
  const lacksValues = rule.each && rule.values === undefined && (rule.at_least || blocksAll);
  return isFinished(rule) && !lacksValues;
}

/** @param {Calibrate} calibrate */
export function hasTarget({ to }) {
  return typeof to !== "object" || Object.keys(to).length > 0;
}

/** A half-made rule counts as its last finished form, so that it never replaces a saved one. */
export class Draft {
  /** The form changes this object in place. @type {Rules} */
  rules = {};
  /** @type {WeakMap<object, any>} */
  #finishedForms = new WeakMap();
  /** @type {Calibrate | undefined} */
  #finishedMix;

  /** The rules to save. */
  finished() {
    const result = structuredClone(this.rules);
    for (const key of LISTS) {
      const forms = this.rules[key]?.map((rule) => this.finishedForm(rule));
      put(result, key, forms?.filter(Boolean));
    }
    if (!result.calibrate || hasTarget(result.calibrate)) this.#finishedMix = result.calibrate;
    put(result, "calibrate", this.#finishedMix);
    return result;
  }

  /** @param {Quota} rule */
  finishedForm(rule) {
    if (isReady(rule)) this.#finishedForms.set(rule, structuredClone(rule));
    return this.#finishedForms.get(rule);
  }

  /**
   * Takes on the stored rules, and keeps what the reader is still filling in.
   * @param {Rules} stored
   */
  adopt(stored) {
    const next = structuredClone(stored);
    for (const key of LISTS) {
      /** @type {any[]} */
      const left = [...(this.rules[key] ?? [])];
      const kept = (next[key] ?? []).map((rule) => {
        const at = left.findIndex((own) => same(this.finishedForm(own), rule));
        if (at >= 0) return left.splice(at, 1)[0];
        this.#finishedForms.set(rule, structuredClone(rule));
        return rule;
      });
      put(next, key, [...kept, ...left.filter((rule) => !this.finishedForm(rule))]);
    }
    if (same(next.calibrate, this.#finishedMix)) put(next, "calibrate", this.rules.calibrate);
    this.rules = next;
    this.finished();
  }
}

// Attribute kinds and comparison operators. To offer a new operator, add a row to OPERATORS.

import { middle } from "../attributes.js";

/** @import { Condition } from "reshelf-api" */
/** @import { Attribute, Scalar } from "../types.js" */

/**
 * Kinds that are not listed here count as numbers.
 * @type {Record<string, {family: string, input: string}>}
 */
const KINDS = {
  number: { family: "ordered", input: "number" },
  date: { family: "ordered", input: "date" },
  text: { family: "text", input: "text" },
  list: { family: "text", input: "text" },
  unknown: { family: "text", input: "text" },
  flag: { family: "flag", input: "text" },
};

/**
 * @typedef {object} OperatorRow
 * @property {string} label in the menu, and in the rule's summary unless there is a `describe`
 * @property {string[]} suits the families of attributes that it is offered for, or "title"
 * @property {"bound" | "values" | "words"} [operand] by default, one value of the type of `start`
 * @property {Scalar} [start] the value that a new condition starts with
 * @property {string} [prefix] shown before the value's control
 * @property {(text: string, value: unknown) => string} [describe]
 */

/** In menu order. @satisfies {{[key in keyof Condition]: OperatorRow}} */
const OPERATORS = {
  min: { label: "is at least", suits: ["ordered"], operand: "bound" },
  max: { label: "is at most", suits: ["ordered"], operand: "bound" },
  above: { label: "is above", suits: ["ordered"], operand: "bound" },
  below: { label: "is below", suits: ["ordered"], operand: "bound" },
  within: {
    label: "is near this item's",
    suits: ["ordered"],
    start: 5,
    prefix: "within",
    describe: (text) => `is within ${text} of this item's`,
  },
  is: { label: "is", suits: ["ordered", "text", "title", "flag"], operand: "values" },
  contains: { label: "contains", suits: ["text", "title"], operand: "words" },
  same: {
    label: "matches this item's",
    suits: ["ordered", "text"],
    start: true,
    describe: (_, value) => (value ? "matches this item's" : "differs from this item's"),
  },
};

/** @typedef {keyof typeof OPERATORS} Operator */

/** @type {(operator: Operator) => OperatorRow} */
export const rowOf = (operator) => OPERATORS[operator];
/** @param {Attribute} attribute */
const kindOf = ({ kind }) => KINDS[kind] ?? KINDS.number;
/** @param {Attribute} attribute */
export const isOrdered = (attribute) => kindOf(attribute).family === "ordered";
/** @param {Attribute} attribute */
export const inputType = (attribute) => kindOf(attribute).input;

/** @param {object} condition */
export function operatorsOf(condition) {
  return /** @type {Operator[]} */ (Object.keys(condition).filter((key) => key in OPERATORS));
}

/**
 * The operators that suit an attribute, the default first.
 * @param {Attribute} attribute
 */
export function operatorsFor(attribute) {
  const { family } = kindOf(attribute);
  const isTitle = attribute.name === "title" && family !== "flag";
  const suited = operatorsOf(OPERATORS).filter((operator) =>
    rowOf(operator).suits.includes(isTitle ? "title" : family),
  );
  // A title is usually searched for words, rather than matched whole.
  return isTitle ? suited.sort((a, b) => Number(a === "is") - Number(b === "is")) : suited;
}

/**
 * A comparison with a sensible value to start from.
 * @param {Attribute} attribute
 * @param {Operator} operator
 * @returns {Condition}
 */
export function newComparison(attribute, operator = operatorsFor(attribute)[0]) {
  if (attribute.kind === "flag") return { [operator]: true };
  const { start, operand } = rowOf(operator);
  return { [operator]: start ?? (operand === "bound" ? middle(attribute) : []) };
}

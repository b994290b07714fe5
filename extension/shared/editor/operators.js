// Attribute kinds and comparison operators. To offer a new operator, add a row to OPERATORS.

/** @import { Condition } from "reshelf-api" */
/** @import { Attribute } from "../types.js" */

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
 * @property {string} label in the menu
 * @property {string[]} suits the families or kinds of attribute that it is offered for, or "title"
 * @property {"bound" | "values" | "words" | "pattern" | "number" | "flag"} operand
 * @property {string} [prefix] shown before the value's control
 */

/** In menu order. @satisfies {{[key in keyof Condition]: OperatorRow}} */
const OPERATORS = {
  min: { label: "is at least", suits: ["ordered"], operand: "bound" },
  max: { label: "is at most", suits: ["ordered"], operand: "bound" },
  above: { label: "is above", suits: ["ordered"], operand: "bound" },
  below: { label: "is below", suits: ["ordered"], operand: "bound" },
  last_days: { label: "is recent", suits: ["date"], operand: "number", prefix: "days:" },
  within: { label: "is near this item's", suits: ["ordered"], operand: "number", prefix: "within" },
  is: { label: "is", suits: ["ordered", "text", "title", "flag"], operand: "values" },
  contains: { label: "contains", suits: ["text", "title"], operand: "words" },
  matches: { label: "matches the pattern", suits: ["text", "title"], operand: "pattern" },
  same: { label: "is the same as this item's", suits: ["ordered", "text"], operand: "flag" },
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
  const kinds = isTitle ? ["title"] : [family, attribute.kind];
  const suited = operatorsOf(OPERATORS).filter((operator) =>
    rowOf(operator).suits.some((kind) => kinds.includes(kind)),
  );
  // A title is usually searched for words, rather than matched whole.
  return isTitle ? suited.sort((a, b) => Number(a === "is") - Number(b === "is")) : suited;
}

/**
 * A comparison with no value yet, so that nothing is saved that the reader did not choose.
 * @param {Attribute} attribute
 * @param {Operator} operator
 * @returns {Condition}
 */
export function newComparison(attribute, operator = operatorsFor(attribute)[0]) {
  const isYesOrNo = attribute.kind === "flag" || rowOf(operator).operand === "flag";
  return { [operator]: isYesOrNo || [] };
}

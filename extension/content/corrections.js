// The panel's buttons for correcting what was estimated from an item's title.

import { button, disclosure } from "../shared/dom.js";

/** @import { Item } from "reshelf-api" */

const MOST_SHOWN = 4;

/**
 * One for each topic in the rules, and for clickbait. Many are folded away.
 * @param {Item["attributes"]} attributes
 * @param {(name: string, value: boolean, done: string) => void} correct
 */
export function correctionButtons(attributes = {}, correct) {
  const buttons = Object.entries(attributes)
    .filter(([name]) => name === "clickbait" || name.startsWith("about "))
    .sort(([, one], [, other]) => Number(other) - Number(one))
    .map(([name, holds]) => {
      const claim = `${holds ? "not " : ""}${name}`;
      return button(`This is ${claim}`, () => correct(name, !holds, `Noted: it is ${claim}.`));
    });
  const more = buttons.splice(MOST_SHOWN);
  return more.length ? [...buttons, disclosure("Other topics…", ...more)] : buttons;
}

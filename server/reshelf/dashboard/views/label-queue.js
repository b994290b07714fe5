// One question, asked of each unlabelled item in turn.

import { fill, h, quiet, row, stack, suggestionsFor } from "/shared/dom.js";
import { get, remove, send } from "../api.js";
import { attempt } from "../feedback.js";
import { itemList, itemRow } from "../items.js";
import { empty, form, labelled, panel } from "../layout.js";

/** @import { Item } from "reshelf-api" */
/** @import { Site } from "/shared/types.js" */

const BATCH = 50;

/**
 * @param {string} site
 * @param {string} name
 * @param {() => Promise<void>} changed
 */
async function questions(site, name, changed) {
  /** @type {Item[]} */
  const items = [];
  /** @type {(boolean | null)[]} what the reader said of each item so far; null if skipped */
  const answers = [];
  const card = h("div", { className: "stack question", ariaLive: "polite" });
  const progress = quiet();
  let busy = false;

  async function show() {
    if (answers.length === items.length) {
      const limit = BATCH + answers.filter((answer) => answer === null).length;
      /** @type {Item[]} */
      const more = await get("/v1/labels/queue", { site, name, limit });
      items.push(...more.filter(({ id }) => !items.some((item) => item.id === id)));
    }
    const item = items.at(answers.length);
    fill(
      card,
      item ? itemList([itemRow(item, { end: null })]) : empty("That is every item seen so far."),
    );
    progress.textContent = `${answers.filter((answer) => answer !== null).length} labelled`;
  }

  const labelOf = (/** @type {Item} */ { id }) => ({ site, on: "id", key: id, name });

  /** @param {boolean | null} value */
  async function answer(value) {
    const item = items.at(answers.length);
    if (!item) return;
    if (value !== null) await send("PUT", "/v1/labels", { ...labelOf(item), value });
    answers.push(value);
  }

  async function back() {
    if (answers.at(-1) != null) await remove("/v1/labels", labelOf(items[answers.length - 1]));
    answers.pop();
  }

  /** @type {[string, () => Promise<void>][]} */
  const steps = [
    ["Yes", () => answer(true)],
    ["No", () => answer(false)],
    ["Skip", () => answer(null)],
    ["Back", back],
  ];
  /** @param {() => Promise<void>} step */
  async function take(step) {
    // Ignore answers until the next item shows, or they would label an item not yet seen.
    if (busy) return;
    busy = true;
    await step()
      .then(show)
      .finally(() => (busy = false));
    await changed();
  }
  const buttons = steps.map(([text, step]) =>
    h("button", { onclick: () => attempt(() => take(step)), ariaKeyShortcuts: text[0] }, text),
  );
  buttons[0].className = "primary";
  const element = stack(
    h("h3", {}, `Is this “${name}”?`),
    card,
    row(...buttons, progress),
    quiet("Or press Y, N, S or B."),
  );
  element.onkeydown = ({ key, ctrlKey, metaKey, altKey, repeat }) => {
    if (ctrlKey || metaKey || altKey || repeat) return;
    buttons.find((each) => each.ariaKeyShortcuts === key.toUpperCase())?.click();
  };
  await show();
  return element;
}

/**
 * @param {Site} site
 * @param {() => Promise<void>} changed
 */
export function labelQueue({ site, attributes }, changed) {
  const flags = attributes.filter(({ kind }) => kind === "flag").map(({ name }) => name);
  const name = h("input", { required: true, placeholder: "calm", autocomplete: "off" });
  const known = suggestionsFor(name, flags);
  const box = stack(
    quiet("Name a label, then say yes or no to the items that you are offered most."),
  );
  const start = async () => {
    fill(box, await questions(site, name.value.trim(), changed))
      .querySelector("button")
      ?.focus();
  };
  return panel(
    "Label quickly",
    form(start, labelled("Label to ask about", name), h("button", {}, "Start"), known),
    box,
  );
}

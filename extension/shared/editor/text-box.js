// The box for rules in the reader's own words. The service reads them; this shows what it read.

import { MAKERS } from "../attributes.js";
import { button, div, fill, h, submitForm } from "../dom.js";
import { messageOf } from "../errors.js";
import { hint } from "./controls.js";
import { afterClick } from "./redrawing.js";

/** @import { Understood, Preview } from "reshelf-api" */
/** @import { Attribute } from "../types.js" */
/** @import { Send, Session } from "./session.js" */

const PREVIEW_DELAY_MS = 250;
const COMPLETIONS_SHOWN = 6;
const MAX_LENGTH = 1000;

/**
 * The suggestions under an input. The arrow keys choose one, and Tab or Enter takes it.
 * @param {HTMLInputElement} input
 * @param {(text: string) => void} accept
 */
function completionList(input, accept) {
  const id = `completions-${crypto.randomUUID()}`;
  const list = h("ul", { id, className: "completions", role: "listbox", ariaLabel: "Suggestions" });
  /** @type {Understood["completions"]} */
  let offered = [];
  let active = -1;

  /** @type {(completions: Understood["completions"], chosen?: number) => void} */
  function show(completions, chosen = -1) {
    [offered, active] = [completions.slice(0, COMPLETIONS_SHOWN), chosen];
    const options = offered.map(({ text, label }, index) =>
      h(
        "li",
        {
          id: `${id}-${index}`,
          role: "option",
          ariaSelected: String(index === active),
          onmousedown: (event) => event.preventDefault(), // the focus stays in the input
          onclick: () => accept(text),
        },
        label,
      ),
    );
    fill(list, ...options).hidden = !options.length;
    input.ariaExpanded = String(options.length > 0);
    input.setAttribute("aria-activedescendant", options[active]?.id ?? "");
  }

  input.setAttribute("aria-controls", id);
  input.onkeydown = (event) => {
    if (!offered.length || event.isComposing) return;
    const count = offered.length;
    if (event.key === "ArrowDown") show(offered, (active + 1) % count);
    else if (event.key === "ArrowUp") show(offered, (Math.max(active, 0) + count - 1) % count);
    else if (event.key === "Escape") show([]);
    else if (active >= 0 && ["Tab", "Enter"].includes(event.key)) accept(offered[active].text);
    else return;
    event.preventDefault();
  };
  show([]);
  return { list, show };
}

/** @param {Attribute[]} attributes */
function exampleFor(attributes) {
  const names = attributes.map(({ name }) => name);
  const maker = MAKERS.find((name) => names.includes(name));
  if (maker) return `at most two per ${maker}`;
  return names.includes("year") ? "half from before 1990" : "no spoilers in the title";
}

/** @param {Understood} parsed */
function readingOf({ sentences, hints }) {
  const understood = sentences.map(({ text }) => h("li", { className: "read" }, text));
  const unread = hints.map(({ text, message }) =>
    h("li", { className: "unread" }, `Not understood: “${text}”. ${message}`),
  );
  return [...understood, ...unread];
}

/**
 * @param {Send} send
 * @param {Session} session
 * @param {Attribute[]} attributes
 * @param {string} [url] the page to try the rules on
 */
export function textBox(send, session, attributes, url) {
  const { site } = session.review;
  // The popup closes at any click outside it, so unfinished text is kept for its next opening.
  const storageKey = `reshelf-typed/${site}`;
  const input = h("input", {
    className: "wish",
    role: "combobox",
    ariaLabel: "Say what you want",
    ariaAutoComplete: "list",
    placeholder: `Try: ${exampleFor(attributes)}`,
    autocomplete: "off",
    spellcheck: false,
    maxLength: MAX_LENGTH,
    value: localStorage.getItem(storageKey) ?? "",
    oninput: () => read(),
  });
  const completions = completionList(input, setText);
  const reading = h("ul");
  const effect = div();
  const add = button("Add", submit, { className: "add" });
  let adding = false;

  /** @param {string} text */
  function setText(text) {
    input.value = text;
    return read();
  }

  /** @param {unknown} error */
  const failure = (error) => h("li", { className: "unread" }, messageOf(error));

  /** Shows how the text is understood. Resolves to null if it has changed in the meantime. */
  async function read() {
    const text = input.value;
    if (text) localStorage.setItem(storageKey, text);
    else localStorage.removeItem(storageKey);
    completions.show([]);
    try {
      /** @type {Understood | null} */
      const parsed = text.trim() ? await send("POST", "/v1/rules/parse", { site, text }) : null;
      if (text !== input.value) return null;
      afterClick(() => {
        fill(reading, ...(parsed ? readingOf(parsed) : []));
        fill(effect);
        completions.show(parsed?.completions ?? []);
      });
      if (parsed?.sentences.length) setTimeout(preview, PREVIEW_DELAY_MS, text, parsed);
      return parsed;
    } catch (error) {
      if (text === input.value) fill(reading, failure(error));
      fill(effect);
      return null;
    }
  }

  /**
   * @param {string} text
   * @param {Understood} parsed
   */
  async function preview(text, { rules }) {
    if (text !== input.value) return;
    /** @type {Preview} */
    const { warnings, effects } = await send("POST", `${session.path}/preview`, {
      rules,
      url,
    }).catch((error) => ({ warnings: [messageOf(error)], effects: [] }));
    const warned = warnings.map((warning) => h("p", { className: "warning" }, warning));
    afterClick(() => text === input.value && fill(effect, ...warned, ...effects.map(hint)));
  }

  async function submit() {
    if (adding) return;
    adding = true;
    const text = input.value;
    const parsed = await read();
    const added = parsed?.sentences.length && (await session.act("add", parsed.rules));
    // What was not understood stays in the box.
    if (added && text === input.value) await setText(parsed.unread.join(", "));
    adding = false;
    input.focus();
  }

  if (input.value) read();
  const told = h("div", { className: "told", role: "status" }, reading, effect);
  return submitForm("text-box", submit, input, add, completions.list, told);
}

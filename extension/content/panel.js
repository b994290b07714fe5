// "Why this?": an item's reason and facts, and what the reader can do about it.

import { MAKERS } from "../shared/attributes.js";
import { button, disclosure, fill, h, paragraph, quiet, submitForm } from "../shared/dom.js";
import { messageOf } from "../shared/errors.js";
import { describeFacts, titleOf } from "../shared/facts.js";
import { many } from "../shared/words.js";
import { correctionButtons } from "./corrections.js";
import { askWorker } from "./messages.js";
import { shadowHost } from "./shadow.js";

/** @import { ShelfItem } from "reshelf-api" */

const MARGIN = 8;

export class Panel {
  #dialog = h("div", { className: "panel", role: "dialog", popover: "auto", tabIndex: -1 });
  #toast = h("div", { className: "toast", role: "alertdialog", popover: "auto" });
  #changed;
  /** A closed shadow root, so that the site cannot read the reader's rules, labels or history. */
  element = shadowHost("closed", this.#dialog, this.#toast);

  /**
   * @param {object} shelf
   * @param {() => void} shelf.changed called after the rules, labels or history change
   * @param {() => void} [shelf.closed]
   * @param {() => void} shelf.returnFocus
   */
  constructor({ changed, closed, returnFocus }) {
    this.#changed = changed;
    this.#dialog.ontoggle = () => this.isOpen() || closed?.();
    this.#toast.onbeforetoggle = () => {
      if (this.#toast.matches(":focus-within")) returnFocus();
    };
  }

  isOpen() {
    return this.#dialog.matches(":popover-open");
  }

  /**
   * @param {ShelfItem} item
   * @param {HTMLElement} opener
   * @param {boolean} toBlock whether the focus starts on the first way to block it
   */
  open(item, opener, toBlock = false) {
    const names = Object.keys(item.attributes).filter((name) => !name.endsWith("_aliases"));
    const facts = describeFacts(item, names).map(({ text }) => text);
    this.#dialog.ariaLabel = `Why this? ${titleOf(item)}`;
    fill(
      this.#dialog,
      h("strong", { dir: "auto" }, titleOf(item)),
      paragraph(item.why.text),
      quiet(facts.join(" · ")),
      chrome.extension.inIncognitoContext
        ? quiet("This is a private window, so nothing is recorded.")
        : this.#actions(item),
    );
    this.#dialog.togglePopover(true);
    this.#place(opener);
    const first = toBlock ? this.#dialog.querySelectorAll("button")[1] : this.#dialog;
    first.focus({ preventScroll: true });
  }

  /**
   * @param {ShelfItem} item
   * @param {Promise<unknown>} [ready] what must be done first
   */
  markSeen(item, ready = Promise.resolve()) {
    const request = ready.then(() => askWorker("markSeen", { item: item.url }));
    return this.act(request, `Marked ${titleOf(item)} as seen.`);
  }

  /** @param {HTMLElement} opener */
  #place(opener) {
    const { left, top, bottom } = opener.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height, style } = this.#dialog;
    const { clientWidth } = document.documentElement;
    const y = bottom + height + MARGIN < innerHeight ? bottom : Math.max(MARGIN, top - height);
    style.left = `${scrollX + Math.max(MARGIN, Math.min(left, clientWidth - width - MARGIN))}px`;
    style.top = `${scrollY + y}px`;
  }

  /** @param {ShelfItem} item */
  #actions(item) {
    const title = titleOf(item);
    const target = { item: item.url };
    const makers = MAKERS.filter((name) => typeof item.attributes[name] === "string");
    /**
     * @param {string} text
     * @param {string} attribute
     * @param {string} name
     */
    const blocker = (text, attribute, name) =>
      button(text, () =>
        this.act(askWorker("block", { ...target, attribute, name }), `Blocked ${name}.`),
      );
    return h(
      "div",
      { className: "actions" },
      button("Seen it", () => this.markSeen(item)),
      blocker("Block this item", "id", title),
      ...MAKERS.flatMap((name) =>
        many(item.attributes[name]).map((maker) =>
          blocker(`Block the ${name} ${maker}`, name, String(maker)),
        ),
      ),
      ...correctionButtons(item.attributes, (name, value, done) =>
        this.act(askWorker("correct", { ...target, name, value, title: item.title }), done),
      ),
      disclosure("Label…", this.#labelForm(item, makers)),
    );
  }

  /**
   * @param {ShelfItem} item
   * @param {string[]} makers
   */
  #labelForm(item, makers) {
    const name = h("input", {
      required: true,
      ariaLabel: "Label",
      placeholder: "Label, e.g. mood",
    });
    const value = h("input", { ariaLabel: "Value", placeholder: "Value, if any" });
    const on = h(
      "select",
      { ariaLabel: "What to label" },
      h("option", { value: "id" }, "This item"),
      ...makers.map((maker) => h("option", { value: maker }, `Its ${maker}`)),
    );
    const save = () => {
      const label = { on: on.value, name: name.value.trim(), value: value.value.trim() || true };
      const labelled = on.value === "id" ? titleOf(item) : item.attributes[on.value];
      this.act(askWorker("label", { item: item.url, ...label }), `Labelled ${labelled}.`);
    };
    return submitForm("", save, name, value, on, h("button", { type: "submit" }, "Save label"));
  }

  /**
   * Reports how a request to change something went, and offers to undo it.
   * @param {Promise<unknown>} request
   * @param {string} done
   */
  async act(request, done) {
    try {
      await request;
    } catch (error) {
      return this.#tell(messageOf(error));
    }
    this.#dialog.togglePopover(false);
    this.#changed();
    const undo = button("Undo", async () => {
      try {
        await askWorker("undo");
        this.#toast.hidePopover();
        this.#changed();
      } catch (error) {
        this.#tell(messageOf(error));
      }
    });
    this.#tell(done, undo);
  }

  /**
   * @param {string} text
   * @param {HTMLElement} [action]
   */
  #tell(text, action) {
    const close = button("×", () => this.#toast.hidePopover(), { ariaLabel: "Close" });
    this.#toast.ariaLabel = text;
    fill(this.#toast, h("span", {}, text), action, close).togglePopover(true);
    (action ?? close).focus();
  }
}

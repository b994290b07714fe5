// Toasts, error messages and confirmation dialogs.

import { button, fill, h, paragraph } from "/shared/dom.js";
import { messageOf } from "/shared/errors.js";

/** @import { Child } from "/shared/dom.js" */

const TOAST_MILLISECONDS = 8000;
const toast = /** @type {HTMLElement} */ (document.getElementById("toast"));
let hiding = 0;

export function dismiss() {
  clearTimeout(hiding);
  fill(toast);
}

/**
 * @param {string} className
 * @param {Child[]} children
 */
function show(className, ...children) {
  dismiss();
  toast.className = className;
  fill(toast, ...children, button("×", dismiss, { ariaLabel: "Dismiss" }));
}

/**
 * @param {string} text
 * @param {() => Promise<unknown>} [undo] keeps the message up until it is dismissed
 */
export function showToast(text, undo) {
  show(
    "",
    h("span", {}, text),
    undo && action("Undo", () => undo().then(() => showToast("Undone."))),
  );
  if (!undo) hiding = setTimeout(dismiss, TOAST_MILLISECONDS);
}

/**
 * Does the work, and tells the reader if it fails.
 * @param {() => unknown} work
 */
export async function attempt(work) {
  try {
    await work();
  } catch (error) {
    show("failed", h("span", {}, messageOf(error)));
  }
}

/**
 * A button for work that may take time or fail. It ignores clicks while it works.
 * @param {string} text
 * @param {() => unknown} work
 * @param {Partial<HTMLButtonElement>} [properties]
 */
export function action(text, work, properties) {
  const run = async () => {
    if (element.ariaDisabled) return;
    element.ariaDisabled = "true";
    await attempt(work);
    element.ariaDisabled = null;
  };
  const element = button(text, run, properties);
  return element;
}

/**
 * The button that removes one row of a list.
 * @param {string} verb
 * @param {string} name of the row, for screen readers
 * @param {() => unknown} work
 */
export function removeButton(verb, name, work) {
  return action(verb, work, { className: "link danger", ariaLabel: `${verb} ${name}` });
}

/**
 * @param {string} question
 * @param {string} consequence
 * @param {string} verb
 * @returns {Promise<boolean>}
 */
export function confirmed(question, consequence, verb) {
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { ariaLabel: question },
    h("h2", {}, question),
    paragraph(consequence),
    h(
      "div",
      { className: "row end" },
      button("Cancel", () => dialog.close()),
      button(verb, () => dialog.close(verb), { className: "danger primary" }),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === verb);
    };
  });
}

/** @param {unknown} error */
export function failure(error) {
  return h("p", { className: "note bad", role: "alert" }, messageOf(error));
}

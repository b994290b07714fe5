// Changing the form without disturbing what the reader is doing in it.

/** Resolves when the press that is under way has ended. @type {Promise<unknown> | null} */
let press = null;

// A press on a menu opens it, and may never be followed by a pointerup.
const PRESS_ENDS = ["pointerup", "pointercancel", "change", "keydown"];

addEventListener("pointerdown", watchPress, true);

/** @param {Event} start */
function watchPress(start) {
  const { promise, resolve } = Promise.withResolvers();
  const listening = new AbortController();
  const end = (/** @type {Event} */ event) => {
    // The field that loses the focus to this press reports a change too.
    if (event.type === "change" && event.target !== start.target) return;
    listening.abort();
    setTimeout(() => {
      if (press === promise) press = null;
      resolve(null);
    });
  };
  for (const type of PRESS_ENDS) {
    addEventListener(type, end, { capture: true, signal: listening.signal });
  }
  press = promise;
}

/**
 * Runs now or, during a click, after it. A click is lost if its target moves or is replaced.
 * @param {() => void} work
 */
export function afterClick(work) {
  if (press) press.then(work);
  else work();
}

/**
 * Draws again, leaving the keyboard's focus on the control that had it.
 * @param {HTMLElement} element
 * @param {() => void} draw
 */
export function keepingFocus(element, draw) {
  const controls = () =>
    [...element.querySelectorAll("button, input, select, summary")].map(
      (control) => /** @type {HTMLElement} */ (control),
    );
  const nameOf = (/** @type {HTMLElement} */ control) => control.ariaLabel ?? control.textContent;
  const before = controls();
  const place = before.findIndex((control) => control === document.activeElement);
  draw();
  if (place < 0 || before[place].isConnected) return;
  const after = controls();
  const sameNamed = (/** @type {HTMLElement[]} */ all) =>
    all.filter((control) => nameOf(control) === nameOf(before[place]));
  const same = sameNamed(after)[sameNamed(before).indexOf(before[place])];
  (same ?? after[Math.min(place, after.length - 1)])?.focus({ preventScroll: true });
}

/**
 * The second click of a double click would land on whatever has moved under the pointer.
 * @param {HTMLElement} element
 */
export function ignoreDoubleClicks(element) {
  const ignore = (/** @type {MouseEvent} */ event) => {
    if (event.detail < 2 || event.target instanceof HTMLInputElement) return;
    event.stopPropagation();
    event.preventDefault();
  };
  element.addEventListener("click", ignore, true);
}

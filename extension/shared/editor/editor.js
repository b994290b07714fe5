// The visual rules editor, shared by the popup and the dashboard. Its styles are in editor.css.

import { attributesOf } from "../attributes.js";
import { rulesPath } from "../client.js";
import { button, fill, h, stack } from "../dom.js";
import { messageOf } from "../errors.js";
import { capital } from "../words.js";
import { balanceEditor } from "./balance.js";
import { put } from "./controls.js";
import { includes, presetsFor, toggled } from "./presets.js";
import { isReady, quotasEditor } from "./quotas.js";
import { settingsEditor } from "./settings.js";

/** @import { Rules } from "reshelf-api" */
/** @import { Site } from "../types.js" */

/**
 * The rules without the parts that the reader is still filling in.
 * @param {Rules} rules
 */
function finished(rules) {
  const copy = structuredClone(rules);
  put(copy, "quotas", copy.quotas?.filter(isReady));
  const target = copy.calibrate?.to;
  if (typeof target === "object" && !Object.keys(target).length) delete copy.calibrate;
  return copy;
}

/**
 * Draws again, leaving the keyboard's focus on the control that had it.
 * @param {HTMLElement} element
 * @param {() => void} draw
 */
function keepingFocus(element, draw) {
  const controls = () =>
    [...element.querySelectorAll("button, input, select, summary")].map(
      (control) => /** @type {HTMLElement} */ (control),
    );
  const nameOf = (/** @type {HTMLElement} */ control) => control.ariaLabel ?? control.textContent;
  const before = controls();
  const place = before.findIndex((control) => control === document.activeElement);
  draw();
  if (place < 0) return;
  const after = controls();
  const sameNamed = (/** @type {HTMLElement[]} */ all) =>
    all.filter((control) => nameOf(control) === nameOf(before[place]));
  const same = sameNamed(after)[sameNamed(before).indexOf(before[place])];
  (same ?? after[Math.min(place, after.length - 1)]).focus({ preventScroll: true });
}

/**
 * An editor of the site's stored rules, which saves each change. If the service refuses one, its
 * message is shown and the form keeps what the reader typed.
 * @param {(method: string, path: string, body?: unknown) => Promise<any>} send the REST client's
 * @param {Site} site
 * @param {() => unknown} onSaved
 */
export async function createEditor(send, site, onSaved) {
  const path = rulesPath(site.site);
  /** @type {Rules} */
  let rules = await send("GET", path);
  let saved = JSON.stringify(finished(rules));
  let saving = Promise.resolve();
  const opened = new WeakSet();
  const presets = presetsFor(site, rules);
  const problem = h("p", { className: "problem", role: "alert" });
  const presetRow = h("div", { className: "presets", role: "group", ariaLabel: "Presets" });
  const quotas = stack();
  const settings = stack();
  const more = h("details", { className: "more" }, h("summary", {}, "More settings"), settings);
  const element = h("div", { className: "rules-editor" }, presetRow, problem, quotas, more);

  function save() {
    presets.forEach((preset, index) => {
      presetRow.children[index].ariaPressed = String(includes(rules, preset));
    });
    const next = finished(rules);
    saving = saving.then(async () => {
      try {
        if (JSON.stringify(next) !== saved)
          await send("PUT", path, next).then(() => void onSaved());
        saved = JSON.stringify(next);
        problem.textContent = "";
      } catch (error) {
        problem.textContent = `Not saved. ${capital(messageOf(error))}`;
      }
    });
  }

  function draw() {
    fill(quotas, ...quotasEditor(form, rules, opened), ...balanceEditor(form, rules));
    fill(settings, ...settingsEditor(form, rules, site));
  }

  let drawing = false;
  function redraw() {
    // Removing a focused input makes it report its change a second time.
    if (drawing) return;
    drawing = true;
    keepingFocus(element, draw);
    drawing = false;
    save();
  }

  const form = { attributes: attributesOf(site), save, redraw };
  for (const preset of presets) {
    const toggle = () => {
      rules = toggled(rules, preset);
      redraw();
    };
    const ariaPressed = String(includes(rules, preset));
    presetRow.append(
      button(capital(preset.name), toggle, { title: preset.description, ariaPressed }),
    );
  }
  draw();
  return element;
}

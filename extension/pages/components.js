// What the popup and the welcome page share.

import { button, h, messageOf } from "../shared/dom.js";
import { capital } from "../shared/words.js";
import { accessTo, switchOff } from "../worker/permissions.js";
import { serviceAccess } from "../worker/api.js";

export const main = /** @type {HTMLElement} */ (document.querySelector("main"));

export const UNCHECKED = "Its scraper has not been checked against a saved page.";

/**
 * @param {string} text
 * @param {() => unknown} action
 */
export function primary(text, action) {
  return button(text, action, { className: "primary" });
}

/** @param {unknown} error */
export function problem(error) {
  return h("p", { className: "trouble", role: "alert" }, capital(messageOf(error)));
}

/**
 * A switch. If `change` does not give true, it goes back to where it was.
 * @param {string} label
 * @param {boolean} checked
 * @param {(on: boolean) => Promise<boolean>} change
 */
export function toggle(label, checked, change) {
  const input = h("input", { type: "checkbox", role: "switch", checked });
  // A click, as a browser asks for a permission only straight from one.
  input.onclick = async () => {
    const on = input.checked;
    if (!(await change(on).catch(() => false))) input.checked = !on;
  };
  return h("label", { className: "switch" }, h("span", {}, label), input);
}

/**
 * @param {string[]} hosts
 * @param {boolean} on
 */
export function switchSite(hosts, on) {
  return on ? chrome.permissions.request(accessTo(hosts)) : switchOff(hosts);
}

/** @param {() => unknown} granted */
export async function grantButton(granted) {
  const access = await serviceAccess();
  return primary("Grant access", () => chrome.permissions.request(access).then(granted));
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

// What the popup and the welcome page share.

import { button, h } from "../shared/dom.js";
import { messageOf } from "../shared/errors.js";
import { send, serviceAccess, serviceAddress } from "../worker/api.js";
import { accessTo, switchOff } from "../worker/permissions.js";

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
  return h("p", { className: "trouble", role: "alert" }, messageOf(error));
}

/**
 * A switch. It flips back if `change` fails, or resolves to false.
 * @param {string} label
 * @param {boolean} checked
 * @param {(on: boolean) => Promise<boolean | void>} change
 */
export function toggle(label, checked, change) {
  const input = h("input", { type: "checkbox", role: "switch", checked });
  // Browsers show a permission prompt only in direct response to a click.
  input.onclick = async () => {
    const on = input.checked;
    if ((await change(on).catch(() => false)) === false) input.checked = !on;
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

/**
 * Opens the dashboard, signed in.
 * @param {string} text
 */
export function dashboardLink(text) {
  const link = h("a", { href: "#" }, text);
  link.onclick = async (event) => {
    event.preventDefault();
    // Without a code, the dashboard's own page says what is wrong.
    const reply = await send("POST", "/v1/signin-codes").catch(() => null);
    await chrome.tabs.create({
      url: `${await serviceAddress()}/${reply ? `#code=${reply.code}` : ""}`,
    });
  };
  return link;
}

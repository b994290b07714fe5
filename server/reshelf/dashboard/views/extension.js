import { h } from "/shared/dom.js";
import { get } from "../api.js";
import { command, panel } from "../layout.js";

/** @import { Client } from "reshelf-api" */

export const DASHBOARD_CLIENT = "Dashboard";

export async function isExtensionPaired() {
  /** @type {[Client[], string[]]} */
  const [clients, browsers] = await Promise.all([get("/v1/clients"), get("/v1/browsers")]);
  return browsers.length > 0 || clients.some(({ name }) => !name.startsWith(DASHBOARD_CLIENT));
}

export function extensionSteps() {
  return panel(
    "Get your list in the page itself",
    h(
      "ol",
      { className: "steps" },
      h("li", {}, "Run ", command("reshelf setup"), " in a terminal."),
      h("li", {}, "Load the extension, as the page that opens shows."),
      h("li", {}, "Choose your sites on its welcome page."),
    ),
  );
}

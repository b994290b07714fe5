import { command, h } from "/shared/dom.js";
import { get } from "../api.js";
import { panel } from "../layout.js";

/** @import { Client } from "reshelf-api" */

const DASHBOARD_CLIENT = "Dashboard";

/** `clients` are paired, and `browsers` connect through the native-messaging host. */
export async function connections() {
  /** @type {[Client[], string[]]} */
  const [clients, browsers] = await Promise.all([get("/v1/clients"), get("/v1/browsers")]);
  const isPaired = clients.some(({ name }) => !name.startsWith(DASHBOARD_CLIENT));
  return { clients, browsers, hasExtension: isPaired || browsers.length > 0 };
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

import { h } from "/shared/dom.js";
import { get } from "../api.js";
import { command, panel } from "../layout.js";

/** @import { Client } from "reshelf-api" */

export const DASHBOARD_CLIENT = "Dashboard";

export async function isExtensionPaired() {
  /** @type {Client[]} */
  const clients = await get("/v1/clients");
  return clients.some(({ name }) => !name.startsWith(DASHBOARD_CLIENT));
}

export function extensionSteps() {
  const firefox = navigator.userAgent.includes("Firefox");
  const write = command(firefox ? "reshelf extension --browser firefox" : "reshelf extension");
  const load = firefox
    ? [
        command("about:debugging"),
        ", then This Firefox, Load Temporary Add-on, and choose the manifest in that folder.",
      ]
    : [
        command("chrome://extensions"),
        ", switch on Developer mode, press Load unpacked and choose that folder.",
      ];
  return panel(
    "Get your list in the page itself",
    h(
      "ol",
      { className: "steps" },
      h("li", {}, "Run ", write, ". It prints a folder."),
      h("li", {}, "Open ", ...load),
      h("li", {}, "Press Pair in the page that opens, and Approve here."),
      h("li", {}, "On a site, click Reshelf's icon to switch it on there."),
    ),
  );
}

// What a site's terms and robots.txt allow, with the choice to fetch nothing from it.

import { sitePath } from "../shared/client.js";
import { quiet } from "../shared/dom.js";
import { get, send } from "../worker/api.js";
import { toggle } from "./components.js";

/** @import { Access } from "reshelf-api" */

/**
 * @param {string} host
 * @param {boolean} readRobots true when the site has just been switched on; it costs a request
 * @param {() => unknown} changed
 */
export async function accessControls(host, readRobots, changed) {
  const path = `${sitePath(host)}/access`;
  /** @type {Access} */
  const access = await get(path);
  const line = quiet(access.text);
  // The site may be slow to answer, so the line is completed afterwards.
  if (readRobots) {
    get(path, { robots: true })
      .then(({ text }) => (line.textContent = text))
      .catch(() => {});
  }
  const choose = async (/** @type {boolean} */ on) => {
    await send("PUT", path, { only_opened: on });
    changed();
  };
  return [
    line,
    toggle("Only pages that I open", access.only_opened, choose),
    quiet("With this on, Reshelf fetches no other page for your lists."),
  ];
}

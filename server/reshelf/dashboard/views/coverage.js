// How much is known about the items in the history, and looking up more.

import { fill, h } from "/shared/dom.js";
import { capital, nameOf } from "/shared/words.js";
import { shareChart } from "../chart.js";
import { action, attempt, tell } from "../feedback.js";
import { counted } from "../format.js";
import { panel, quiet, row, stack } from "../layout.js";
import { get, pause, send } from "../api.js";

/** @import { UsedSite } from "../pickers.js" */

/**
 * @typedef {object} Coverage
 * @property {string} site
 * @property {number} entries
 * @property {number} recent
 * @property {Record<string, number>} attributes the share of the recent entries that has each
 * @property {boolean} looking_up
 * @property {string | null} stopped
 */

const POLL_MILLISECONDS = 700;
const ATTRIBUTES_SHOWN = 6;

/**
 * @param {Coverage} first
 * @param {AbortSignal} signal
 */
function siteCoverage(first, signal) {
  const { site } = first;
  const entries = counted(first.entries, "entry", "entries");
  const box = stack();

  /** @param {Coverage} coverage */
  async function follow({ attributes, recent, looking_up: lookingUp, stopped }) {
    const known = Object.entries(attributes)
      .filter(([name]) => !name.endsWith("_id"))
      .slice(0, ATTRIBUTES_SHOWN);
    const shares = Object.fromEntries(known.map(([name, share]) => [capital(nameOf(name)), share]));
    fill(
      box,
      known.length
        ? shareChart(
            recent < first.entries ? `Latest ${recent.toLocaleString()} of ${entries}` : entries,
            [{ name: "Known", whose: "reader", shares }],
            1,
          )
        : quiet(`${entries}, with no facts so far.`),
      lookingUp && h("progress", { ariaLabel: "Looking up" }),
      stopped && h("p", { className: "note warn" }, `Look-ups stopped: ${stopped}`),
    );
    if (lookingUp && (await pause(POLL_MILLISECONDS, signal))) {
      await follow(await get("/v1/history/coverage", { site }));
    }
  }

  const lookUp = async () => {
    await follow(await send("POST", "/v1/history/enrich", { site }));
    if (!signal.aborted) tell("The look-ups have ended.");
  };
  attempt(() => follow(first));
  return h(
    "div",
    { className: "stack divided" },
    row(
      h("h3", { className: "grow" }, site),
      action("Look up more", lookUp, { className: "link", ariaLabel: `Look up more on ${site}` }),
    ),
    box,
  );
}

/**
 * @param {UsedSite[]} sites
 * @param {AbortSignal} signal
 */
export async function coveragePanels(sites, signal) {
  /** @type {Coverage[]} */
  const all = await Promise.all(sites.map(({ site }) => get("/v1/history/coverage", { site })));
  const withHistory = all.filter(({ entries }) => entries);
  return (
    withHistory.length > 0 &&
    panel(
      "What is known about it",
      quiet(
        "“Like my history” needs facts such as genres. Looking up reads a sample of the items' pages, if the site allows.",
      ),
      ...withHistory.map((coverage) => siteCoverage(coverage, signal)),
    )
  );
}

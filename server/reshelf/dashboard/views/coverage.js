// How much is known about the items in the history, and looking up more.

import { fill, h, quiet, row, stack } from "/shared/dom.js";
import { poll } from "/shared/poll.js";
import { capital, nameOf } from "/shared/words.js";
import { get, send } from "../api.js";
import { shareChart } from "../chart.js";
import { action, attempt, showToast } from "../feedback.js";
import { counted } from "../format.js";
import { note, panel } from "../layout.js";

/** @import { Coverage, Summary as UsedSite } from "reshelf-api" */

const POLL_MS = 700;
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
  function draw({ attributes, recent, looking_up: lookingUp, stopped }) {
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
        : quiet(`${entries}, with no attributes so far.`),
      lookingUp && h("progress", { ariaLabel: "Looking up" }),
      stopped && note("warn", `Look-ups stopped: ${stopped}`),
    );
  }

  /** @param {Coverage} start */
  async function follow(start) {
    const read = () => get("/v1/history/coverage", { site });
    for await (const coverage of poll(read, { everyMs: POLL_MS, signal, first: start })) {
      draw(coverage);
      if (!coverage.looking_up) return;
    }
  }

  const lookUp = async () => {
    await follow(await send("POST", "/v1/history/enrich", { site }));
    if (!signal.aborted) showToast("The look-ups have ended.");
  };
  attempt(() => follow(first));
  return h(
    "div",
    { className: "stack divided" },
    row(
      h("h3", { className: "grow" }, site),
      first.terms_forbid
        ? quiet("This site's terms forbid look-ups.")
        : action("Look up more", lookUp, {
            className: "link",
            ariaLabel: `Look up more on ${site}`,
          }),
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
        "“Like my history” needs attributes such as genres. Looking up reads a sample of the items' pages, if the site allows.",
      ),
      ...withHistory.map((coverage) => siteCoverage(coverage, signal)),
    )
  );
}

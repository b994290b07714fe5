// Importing sites' exports. The reports outlive the view, so the reader may look elsewhere.

import { button, fill, h, messageOf } from "/shared/dom.js";
import { capital } from "/shared/words.js";
import { action, failure, tell } from "./feedback.js";
import { counted, percent, sentence } from "./format.js";
import { form, labelled, quiet, row, stack } from "./layout.js";
import { here, refresh } from "./route.js";
import { get, isProblem, send, withQuery } from "./api.js";

/** @import { Query } from "./api.js" */

/**
 * @typedef {object} Summary
 * @property {string[]} kinds
 * @property {number} rows
 * @property {number} added
 * @property {number} updated
 * @property {number} unchanged
 * @property {number} watchlist
 * @property {Record<string, number>} skipped how many rows, by the reason
 */

const IMPORT = "/v1/history/import";
const POLL_MILLISECONDS = 300;

export const importReports = h("div", { className: "stack", ariaLive: "polite" });

/** @param {Summary} summary */
function report({ kinds, rows, added, updated, unchanged, watchlist, skipped }) {
  const outcomes = [
    `${added.toLocaleString()} added`,
    updated && `${updated.toLocaleString()} updated`,
    unchanged && `${unchanged.toLocaleString()} already there`,
  ].filter(Boolean);
  const reasons = Object.entries(skipped).map(([reason, count]) =>
    h("li", {}, `${capital(reason)}: ${count.toLocaleString()}`),
  );
  return stack(
    h(
      "p",
      { className: "note good" },
      `${kinds.join(", ")}: ${counted(rows, "row")}, ${outcomes.join(", ")}.`,
    ),
    watchlist > 0 &&
      quiet(`${counted(watchlist, "item")} on your watchlist may now be offered to you.`),
    reasons.length > 0 && h("div", {}, "Skipped:", h("ul", {}, ...reasons)),
  );
}

/**
 * What only the reader can settle about a file, or else why it was refused.
 * @param {unknown} error
 * @param {(answer: Query) => Promise<void>} answer
 */
function question(error, answer) {
  const asked = h("p", { className: "note warn" }, sentence(messageOf(error)));
  if (isProblem(error, "choose_dates")) {
    const dayFirst = action("Day first (31/01)", () => answer({ dates: "day-first" }));
    const monthFirst = action("Month first (01/31)", () => answer({ dates: "month-first" }));
    return stack(asked, row(dayFirst, monthFirst));
  }
  if (!isProblem(error, "choose_profile")) return failure(error);
  const name = h("input", { required: true });
  const submit = h("button", { className: "primary" }, "Import");
  return stack(
    asked,
    form(() => answer({ profile: name.value.trim() }), labelled("Your profile", name), submit),
  );
}

/**
 * @param {File} file
 * @param {HTMLElement} box
 * @param {Query} answers
 */
async function importFile(file, box, answers = {}) {
  const name = h("h2", { className: "grow" }, file.name);
  const ariaLabel = `Dismiss the report on ${file.name}`;
  const top = row(
    name,
    button("Dismiss", () => box.remove(), { className: "link", ariaLabel }),
  );
  const bar = h("progress", { ariaLabel: `Importing ${file.name}` });
  const step = h("p", { className: "quiet", ariaHidden: "true" }, "Reading…");
  fill(box, h("h2", {}, file.name), bar, step);
  /** @param {{step: string, done: number, total: number} | null} progress */
  const show = (progress) => {
    if (!progress?.total) return;
    bar.value = progress.done / progress.total;
    step.textContent = `${progress.step.replace(/ \(.*/, "")}… ${percent(bar.value)}`;
  };
  // If the service has gone, the import itself says so.
  const polling = setInterval(() => get(IMPORT).then(show, () => {}), POLL_MILLISECONDS);
  try {
    const path = withQuery(IMPORT, { filename: file.name, ...answers });
    fill(box, top, report(await send("POST", path, file)));
  } catch (error) {
    fill(
      box,
      top,
      question(error, (answer) => importFile(file, box, { ...answers, ...answer })),
    );
    return;
  } finally {
    clearInterval(polling);
  }
  if (here().view === "history") refresh();
  else tell(`Imported ${file.name}. History has the summary.`);
}

/** @param {File[]} files */
export async function importExports(files) {
  for (const file of files) {
    const box = h("section", { className: "panel" });
    importReports.prepend(box);
    scrollTo(0, 0);
    await importFile(file, box);
  }
}

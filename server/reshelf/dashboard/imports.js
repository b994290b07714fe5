// Importing sites' exports. Reports are kept when the reader switches to another view.

import { withQuery } from "/shared/client.js";
import { bullets, button, div, fill, h, quiet, row, stack } from "/shared/dom.js";
import { codeOf, messageOf } from "/shared/errors.js";
import { poll } from "/shared/poll.js";
import { capital } from "/shared/words.js";
import { get, send } from "./api.js";
import { action, attempt, dismiss, failure, showToast } from "./feedback.js";
import { counted, percent } from "./format.js";
import { form, labelled, liveStack, note } from "./layout.js";
import { currentRoute, go, refresh } from "./route.js";

/** @import { Query } from "/shared/client.js" */
/** @import { Importer } from "./files.js" */

/**
 * @typedef {object} ImportSummary
 * @property {string[]} kinds
 * @property {number} rows
 * @property {number} added
 * @property {number} updated
 * @property {number} unchanged
 * @property {number} watchlist
 * @property {number} subscriptions
 * @property {Record<string, number>} unread how many values, by the attribute
 * @property {Record<string, number>} skipped how many rows, by the reason
 */

const IMPORT = "/v1/history/import";
const POLL_MS = 300;

export const importReports = liveStack();

/** @param {ImportSummary} summary */
function report(summary) {
  const { kinds, rows, added, updated, unchanged, watchlist, subscriptions, skipped } = summary;
  const outcomes = [
    `${added.toLocaleString()} added`,
    updated && `${updated.toLocaleString()} updated`,
    unchanged && `${unchanged.toLocaleString()} already there`,
  ].filter(Boolean);
  const reasons = Object.entries(skipped).map(
    ([reason, count]) => `${capital(reason)}: ${count.toLocaleString()}`,
  );
  return stack(
    note(
      "good",
      kinds.join(", ") + (rows ? `: ${counted(rows, "row")}, ${outcomes.join(", ")}.` : "."),
    ),
    watchlist > 0 &&
      quiet(`${counted(watchlist, "item")} on your watchlist may now be offered to you.`),
    subscriptions > 0 &&
      quiet(`The label “subscribed” is on ${counted(subscriptions, "channel")}.`),
    ...Object.entries(summary.unread).map(([name, count]) =>
      quiet(`Left out ${counted(count, "value")} of ${name} that could not be read.`),
    ),
    reasons.length > 0 && div("Skipped:", bullets(reasons)),
  );
}

/**
 * Asks the reader to resolve an ambiguity in the file, or shows why it was refused.
 * @param {unknown} error
 * @param {(answer: Query) => Promise<void>} answer
 */
function question(error, answer) {
  const asked = note("warn", messageOf(error));
  if (codeOf(error) === "choose_dates") {
    const dayFirst = action("Day first (31/01)", () => answer({ dates: "day-first" }));
    const monthFirst = action("Month first (01/31)", () => answer({ dates: "month-first" }));
    return stack(asked, row(dayFirst, monthFirst));
  }
  if (codeOf(error) !== "choose_profile") return failure(error);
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
 * @param {Importer} [otherwise]
 */
async function importFile(file, box, answers, otherwise) {
  const name = h("h2", { className: "grow" }, file.name);
  const ariaLabel = `Dismiss the report on ${file.name}`;
  const top = row(
    name,
    button("Dismiss", () => box.remove(), { className: "link", ariaLabel }),
  );
  const bar = h("progress", { ariaLabel: `Importing ${file.name}` });
  const step = h("p", { className: "quiet", ariaHidden: "true" }, "Reading…");
  fill(box, h("h2", {}, file.name), bar, step);
  const finished = new AbortController();
  async function followProgress() {
    const read = () => get(IMPORT).catch(() => null); // the import itself reports any failure
    const options = { everyMs: POLL_MS, signal: finished.signal };
    for await (const progress of poll(read, options)) {
      if (!progress?.total) continue;
      bar.value = progress.done / progress.total;
      step.textContent = `${progress.step.replace(/ \(.*/, "")}… ${percent(bar.value)}`;
    }
  }
  followProgress();
  try {
    const path = withQuery(IMPORT, { filename: file.name, ...answers });
    fill(box, top, report(await send("POST", path, file)));
  } catch (error) {
    if (otherwise) {
      dismiss();
      if (codeOf(error) === "unknown_export") {
        box.remove();
        return attempt(() => otherwise(file));
      }
      go("history");
    }
    const asked = question(error, (answer) => importFile(file, box, { ...answers, ...answer }));
    fill(box, top, asked);
    return;
  } finally {
    finished.abort();
  }
  if (currentRoute().view === "history") refresh();
  else showToast(`Imported ${file.name}. History has the summary.`);
}

/**
 * @param {File[]} files
 * @param {Importer} [otherwise] for a file that is no site's export
 */
export async function importExports(files, otherwise) {
  for (const file of files) {
    const box = h("section", { className: "panel" });
    importReports.prepend(box);
    scrollTo(0, 0);
    if (otherwise) showToast(`Reading ${file.name}…`);
    await importFile(file, box, {}, otherwise);
  }
}

import { div, fill, h, paragraph, quiet, row, stack } from "/shared/dom.js";
import { checkbox, choice } from "/shared/editor/controls.js";
import { titleOf } from "/shared/facts.js";
import { get, remove, send } from "../api.js";
import { action, attempt, confirmed, removeButton, showToast } from "../feedback.js";
import { exportButton, importButton } from "../files.js";
import { counted, day } from "../format.js";
import { importExports, importReports } from "../imports.js";
import { itemLink } from "../items.js";
import { caption, form, heading, labelled, panel, withAside } from "../layout.js";
import { listing } from "../listing.js";
import { anySite } from "../pickers.js";
import { go, refresh } from "../route.js";
import { coveragePanels } from "./coverage.js";

/** @import { Query } from "/shared/client.js" */
/** @import { View } from "../route.js" */

/**
 * @typedef {object} Entry
 * @property {string} site
 * @property {string | null} id
 * @property {string} url
 * @property {string | null} title
 * @property {string | null} state null if it is only on the watchlist
 * @property {number | null} rating
 * @property {string | null} at
 * @property {{year?: number}} attributes
 */

const RATINGS = [10, 9, 8, 7, 6, 5, 4, 3, 2, 1];
const STATES = { watchlist: "To see", opened: "Opened", finished: "Finished" };

/**
 * Says what would go, and erases it if the reader agrees.
 * @param {string} question
 * @param {Query} target
 * @returns {Promise<number | null>} how many entries went, or null if the reader said no
 */
async function forget(question, target) {
  const { text } = await get("/v1/history/traces", target);
  if (!(await confirmed(question, text, "Forget"))) return null;
  return (await remove("/v1/history", target)).forgotten;
}

/**
 * @param {Entry} entry
 * @param {() => Promise<void>} changed
 */
function cells(entry, changed) {
  const title = titleOf(entry);
  let saved = { state: entry.state ?? "watchlist", rating: String(entry.rating ?? "") };
  const save = () =>
    attempt(async () => {
      const chosen = { state: state.value, rating: rating.value };
      const given = { ...chosen, url: entry.url, rating: chosen.rating ? +chosen.rating : null };
      const { undo } = await send("PUT", "/v1/history", given).catch((error) => {
        [state.value, rating.value] = [saved.state, saved.rating];
        throw error;
      });
      saved = chosen;
      await changed();
      showToast("Saved.", () => send("POST", "/v1/history/undo", undo).then(changed));
    });
  const state = choice(`State of ${title}`, STATES, saved.state, save);
  /** @type {[string, string][]} */
  const ratings = [...new Set([...RATINGS, entry.rating ?? RATINGS[0]])].map((n) => [
    `${n}`,
    `${n}/10`,
  ]);
  const rating = choice(`Rating of ${title}`, [["", "None"], ...ratings], saved.rating, save);
  const erase = async () => {
    if ((await forget(`Forget “${title}”?`, { url: entry.url })) === null) return;
    await changed();
    showToast("Forgotten.");
  };
  const year = title.includes(`(${entry.attributes.year})`) ? null : entry.attributes.year;
  const seen = entry.at && `${entry.state ? "seen" : "added"} ${day(entry.at)}`;
  return [
    div(itemLink(entry), caption([year, entry.site, seen].filter(Boolean).join(" · "))),
    state,
    rating,
    removeButton("Forget", title, erase),
  ];
}

/**
 * @param {string} site
 * @param {() => Promise<void>} changed
 */
async function entries(site, changed) {
  const words = h("input", {
    type: "search",
    className: "grow",
    ariaLabel: "Search the history",
    placeholder: "Search by title",
  });
  let watchlist = false;
  /** @type {ReturnType<typeof listing>} */
  const list = listing({
    columns: ["Title", "State", "Rating", "Actions"],
    load: (page) => get("/v1/history", { site, q: words.value.trim(), watchlist, ...page }),
    cells: (/** @type {Entry} */ entry) => cells(entry, () => list.show().then(changed)),
    nothing: () =>
      words.value || watchlist
        ? "Nothing matches."
        : "Nothing yet. Pages that you open with the extension on appear here, and so does what you import.",
  });
  const search = () => attempt(() => list.show(0));
  words.oninput = search;
  const onlyWatchlist = checkbox("Watchlist", false, (checked) => {
    watchlist = checked;
    search();
  });
  await list.show();
  return panel("What you have seen", row(words, onlyWatchlist), list.element);
}

function addPanel() {
  const url = h("input", { type: "url", required: true, placeholder: "Paste its address" });
  const add = async () => {
    const entry = await send("POST", "/v1/history", { url: url.value, state: "finished" });
    showToast(`Added ${titleOf(entry)}.`);
    refresh();
  };
  return panel(
    "Add to it",
    h(
      "div",
      { className: "drop" },
      paragraph("Drop a site's export here, zipped or not"),
      importButton("Choose a file…", (file) => importExports([file]), { className: "primary" }),
      caption(
        "IMDb, Letterboxd, Goodreads, YouTube, Netflix, Last.fm, MyAnimeList or Amazon. Importing twice adds nothing.",
      ),
    ),
    form(add, labelled("Or one item that you finished", url), h("button", {}, "Add")),
  );
}

/** @param {string} site */
function exportPanel(site) {
  const erase = async () => {
    const question = `Forget your history on ${site || "every site"}?`;
    const forgotten = await forget(question, site ? { site } : { all: true });
    if (forgotten === null) return;
    importReports.replaceChildren();
    showToast(`Forgot ${counted(forgotten, "entry", "entries")}.`);
    go("history");
  };
  return panel(
    "It is yours",
    quiet("Your history stays on this computer."),
    row(
      exportButton("Export all", "/v1/history/export", "reshelf-history.csv"),
      action(site ? "Forget this site…" : "Forget everything…", erase, { className: "danger" }),
    ),
  );
}

/** @type {View} */
export async function historyView(route, signal) {
  const { site, chosen, picker } = await anySite(route);
  const coverage = div();
  coverage.style.display = "contents";
  const count = async () => void fill(coverage, await coveragePanels(chosen, signal));
  const [list] = await Promise.all([entries(site, count), count()]);
  return [
    heading(
      "History",
      "Reshelf leaves out what you have seen, and can match your lists to your taste.",
      picker,
    ),
    importReports,
    withAside(list, stack(addPanel(), coverage, exportPanel(site))),
  ];
}

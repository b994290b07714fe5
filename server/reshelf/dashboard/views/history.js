import { div, h, paragraph, quiet, row, stack } from "/shared/dom.js";
import { checkbox, choice } from "/shared/editor/controls.js";
import { titleOf } from "/shared/facts.js";
import { get, remove, send } from "../api.js";
import { action, attempt, confirmed, showToast } from "../feedback.js";
import { exportButton, importButton } from "../files.js";
import { counted, day } from "../format.js";
import { importExports, importReports } from "../imports.js";
import { itemLink } from "../items.js";
import { caption, form, heading, labelled, panel, withAside } from "../layout.js";
import { listing } from "../listing.js";
import { anySite } from "../pickers.js";
import { go, refresh } from "../route.js";
import { coveragePanels } from "./coverage.js";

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
 */

const RATINGS = [10, 9, 8, 7, 6, 5, 4, 3, 2, 1];
const ERASES = "Cached pages that would give it away go too. This cannot be undone.";

/**
 * @param {Entry} entry
 * @param {() => Promise<void>} changed
 */
function cells(entry, changed) {
  const title = titleOf(entry);
  const save = () =>
    attempt(async () => {
      const given = {
        state: state.value || null,
        rating: rating.value ? Number(rating.value) : null,
      };
      await send("PUT", "/v1/history", { url: entry.url, ...given }).finally(changed);
      showToast("Saved.");
    });
  /** @type {Record<string, string>} */
  const states = { ...(!entry.state && { "": "To see" }), opened: "Opened", finished: "Finished" };
  const state = choice(`State of ${title}`, states, entry.state ?? "", save);
  /** @type {[string, string][]} */
  const ratings = [...new Set([...RATINGS, entry.rating ?? RATINGS[0]])].map((n) => [
    `${n}`,
    `${n}/10`,
  ]);
  const rating = choice(
    `Rating of ${title}`,
    [["", "None"], ...ratings],
    String(entry.rating ?? ""),
    save,
  );
  const forget = async () => {
    if (!(await confirmed(`Forget “${title}”?`, ERASES, "Forget"))) return;
    await remove("/v1/history", { url: entry.url });
    await changed();
    showToast("Forgotten.");
  };
  return [
    div(itemLink(entry), caption([entry.site, day(entry.at)].filter(Boolean).join(" · "))),
    state,
    rating,
    action("Forget", forget, { className: "link danger", ariaLabel: `Forget ${title}` }),
  ];
}

/** @param {string} site */
async function entries(site) {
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
    cells: (/** @type {Entry} */ entry) => cells(entry, () => list.show()),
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
        "IMDb, Letterboxd, Goodreads, YouTube, Netflix, Last.fm or Amazon. Importing twice adds nothing.",
      ),
    ),
    form(add, labelled("Or one item that you finished", url), h("button", {}, "Add")),
  );
}

/** @param {string} site */
function exportPanel(site) {
  const forget = async () => {
    if (!(await confirmed(`Forget your history on ${site || "every site"}?`, ERASES, "Forget")))
      return;
    const { forgotten } = await remove("/v1/history", site ? { site } : { all: true });
    importReports.replaceChildren();
    showToast(`Forgot ${counted(forgotten, "entry", "entries")}.`);
    go("history");
  };
  return panel(
    "It is yours",
    quiet("Your history stays on this computer."),
    row(
      exportButton("Export all", "/v1/history/export", "reshelf-history.csv"),
      action(site ? "Forget this site…" : "Forget everything…", forget, { className: "danger" }),
    ),
  );
}

/** @type {View} */
export async function historyView(route, signal) {
  const { site, chosen, picker } = await anySite(route);
  const [list, coverage] = await Promise.all([entries(site), coveragePanels(chosen, signal)]);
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

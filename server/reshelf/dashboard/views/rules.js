import { ALL_SITES, rulesPath } from "/shared/client.js";
import { bullets, div, fill, h, quiet, row, stack } from "/shared/dom.js";
import { createEditor } from "/shared/editor/editor.js";
import { codeOf } from "/shared/errors.js";
import { titleOf } from "/shared/facts.js";
import { get, remove, send } from "../api.js";
import { action, showToast } from "../feedback.js";
import { importButton, saveFile } from "../files.js";
import { moment, siteName } from "../format.js";
import { heading, note, panel, withAside } from "../layout.js";
import { openSite, preferredSite, sitePicker } from "../pickers.js";
import { refresh, viewLink } from "../route.js";

/** @import { CacheEntry, RuleChange, Listed as Scraper, Summary as UsedSite } from "reshelf-api" */
/** @import { EditedSite } from "/shared/editor/editor.js" */
/** @import { View } from "../route.js" */

const EXAMPLES = [
  ["A share or a number", "half from before 1990"],
  ["A limit on repeats", "at most two per channel"],
  ["A block", "nothing under 2 minutes except from NileRed"],
  ["A preference", "prefer this month"],
  ["A mix", "like my history"],
  ["For a while", "no spoilers until Friday"],
];

/** What the last import left behind, until the view has shown it. @type {string[]} */
let notImported = [];

/**
 * Draws the view again after a change, and offers to undo that change and no other.
 * @param {string} site
 * @param {() => Promise<unknown>} change
 * @param {() => string} told
 */
async function withUndo(site, change, told) {
  const path = rulesPath(site);
  const before = await get(path);
  await change();
  const after = await get(path);
  refresh();
  showToast(told(), () => send("PATCH", path, { before: after, after: before }).then(refresh));
}

/**
 * Imports a rules file or a BlockTube backup.
 * @param {string} site
 * @param {File} file
 */
function importFile(site, file) {
  let told = `The rules are now those of ${file.name}.`;
  const take = async () => {
    const { not_imported: left } = await send("POST", `${rulesPath(site)}/import`, file);
    if (left) [told, notImported] = [`Added the blocks of ${file.name}.`, left];
  };
  return withUndo(site, take, () => told);
}

function importReport() {
  const lines = notImported.splice(0);
  return lines.length > 0 && panel("Not carried over from BlockTube", bullets(lines));
}

/** @param {string} site */
function sharePanel(site) {
  const path = rulesPath(site);
  const save = async () => {
    const text = JSON.stringify(await get(path), null, 2);
    const name = `reshelf-rules-${siteName(site).replace(" ", "-")}.json`;
    saveFile(name, new Blob([text], { type: "application/json" }));
  };
  const clear = async () => {
    // After a double click there is nothing left, and the first click's Undo must stay.
    if (!Object.keys(await get(path)).length) return;
    const told = () => `Removed the rules for ${siteName(site)}.`;
    await withUndo(site, () => remove(path), told);
  };
  return panel(
    "Share or start over",
    quiet("A rules file replaces these rules. A BlockTube backup is added to YouTube's."),
    row(
      action("Export", save),
      importButton("Import…", (file) => importFile(site, file)),
      action("Remove all rules", clear, { className: "danger" }),
    ),
  );
}

/**
 * @param {string} site
 * @param {RuleChange} change
 */
function changeItem(site, { at, added, removed, rules }) {
  const restore = () => send("PUT", rulesPath(site), rules);
  const goBack = () => withUndo(site, restore, () => "The rules are as they were before that.");
  return div(
    ...added.map((text) => div(`Added: ${text}`)),
    ...removed.map((text) => div(`Removed: ${text}`)),
    row(quiet(moment(at)), action("Go back to before this", goBack)),
  );
}

/** @param {string} site */
async function changesPanel(site) {
  /** @type {RuleChange[]} */
  const changes = await get(`${rulesPath(site)}/changes`, { limit: 5 });
  const items = changes.map((change) => changeItem(site, change));
  return items.length > 0 && panel("Latest changes", stack(...items));
}

/** @param {CacheEntry | undefined} page */
function tryPanel(page) {
  return page
    ? panel(
        "See the effect",
        quiet("Try these rules on ", viewLink(titleOf(page), "compare", { url: page.url }), "."),
      )
    : panel(
        "Nothing read here yet",
        quiet("Open a page of this site, and the editor will offer the values seen there."),
      );
}

function examples() {
  const terms = EXAMPLES.map(([kind, example]) => div(h("h3", {}, kind), quiet(`“${example}”`)));
  return panel("What you can say", h("div", { className: "tiles" }, ...terms));
}

/**
 * @param {Scraper[]} scrapers
 * @returns {EditedSite}
 */
function everySite(scrapers) {
  const kinds = new Map(scrapers.flatMap(({ attributes }) => Object.entries(attributes)));
  const attributes = [...kinds].sort().map(([name, kind]) => ({ name, kind }));
  return { site: ALL_SITES, attributes };
}

/** @type {View} */
export async function rulesView(route) {
  /** @type {[Scraper[], UsedSite[]]} */
  const [scrapers, sites] = await Promise.all([get("/v1/scrapers"), get("/v1/sites")]);
  const used = sites.filter(({ scraper, has_rules }) => scraper || has_rules);
  // A scraper for many hosts, such as *.wikipedia.org, has a site for each. English stands for them.
  const unused = scrapers.flatMap(({ hosts }) => hosts.slice(0, 1));
  const names = [...used.map(({ site }) => site), ...unused.map((host) => host.replace("*", "en"))];
  const name = route.query.site ?? preferredSite(names) ?? ALL_SITES;
  const known = name === ALL_SITES ? everySite(scrapers) : await openSite(name).catch(ifNoScraper);
  const site = known ?? { site: name, attributes: [] };

  /** @type {CacheEntry[]} */
  const [page] = await get("/v1/cache", { site: name === ALL_SITES ? "" : site.site, limit: 1 });
  const changes = stack(await changesPanel(site.site));
  const onChange = async (/** @type {boolean} */ here) => {
    if (here) showToast("Saved.");
    fill(changes, await changesPanel(site.site));
  };
  const editor = await createEditor(send, site, onChange, page?.url);
  const lead =
    name === ALL_SITES
      ? "These hold on every site that has their attribute. A site's own rules come first."
      : "What this site's lists must and must not hold. Changes are saved as you make them.";
  const orphaned = "No scraper reads this site now, so its rules are kept but do nothing.";
  return [
    heading("Rules", lead, sitePicker(route, [ALL_SITES, ...names], site.site)),
    !known && note("warn", orphaned),
    withAside(
      stack(importReport(), panel(`Rules for ${siteName(site.site)}`, editor), examples()),
      stack(known && tryPanel(page), sharePanel(site.site), changes),
    ),
  ];
}

/** @param {unknown} error */
function ifNoScraper(error) {
  if (codeOf(error) !== "no_scraper") throw error;
  return null;
}

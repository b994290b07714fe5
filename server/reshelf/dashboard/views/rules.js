import { rulesPath } from "/shared/client.js";
import { div, h, quiet, row, stack } from "/shared/dom.js";
import { createEditor } from "/shared/editor/editor.js";
import { titleOf } from "/shared/facts.js";
import { get, remove, send } from "../api.js";
import { action, showToast } from "../feedback.js";
import { importButton, saveFile } from "../files.js";
import { heading, panel, withAside } from "../layout.js";
import { noSiteYet, oneSite } from "../pickers.js";
import { refresh, viewLink } from "../route.js";

/** @import { CacheEntry, Listed as Scraper } from "reshelf-api" */
/** @import { View } from "../route.js" */

/**
 * @param {string} site
 * @param {(path: string) => Promise<unknown>} replace
 * @param {string} told
 */
async function withUndo(site, replace, told) {
  const path = rulesPath(site);
  const before = await get(path);
  await replace(path);
  refresh();
  showToast(told, () => send("PUT", path, before).then(refresh));
}

/** @param {string} site */
function sharePanel(site) {
  const save = async () => {
    const text = JSON.stringify(await get(rulesPath(site)), null, 2);
    saveFile(`reshelf-rules-${site}.json`, new Blob([text], { type: "application/json" }));
  };
  const take = async (/** @type {File} */ file) =>
    withUndo(
      site,
      (path) => send("POST", `${path}/import`, file),
      `The rules are now those of ${file.name}.`,
    );
  const clear = () => withUndo(site, remove, `Removed the rules for ${site}.`);
  return panel(
    "Share or start over",
    quiet("Importing a file replaces this site's rules."),
    row(
      action("Export", save),
      importButton("Import…", take),
      action("Remove all rules", clear, { className: "danger" }),
    ),
  );
}

/** @param {string} site */
async function tryPanel(site) {
  /** @type {CacheEntry[]} */
  const [page] = await get("/v1/cache", { site, limit: 1 });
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

const KINDS_OF_RULE = [
  ["Quota", "At least five films from before 1990. If there are too few, Reshelf says so."],
  ["Limit repeats", "At most two videos from any one channel."],
  ["Block", "Nothing with “reaction” in its title, unless from a channel that you name."],
  ["Match a mix", "Genres in the same proportions as in your history, or in ones that you set."],
  ["Rank without regard", "Little-known items get the same chance as famous ones."],
];

function examples() {
  const terms = KINDS_OF_RULE.map(([kind, example]) => div(h("h3", {}, kind), quiet(example)));
  return panel("What a rule can do", h("div", { className: "tiles" }, ...terms));
}

/** @type {View} */
export async function rulesView(route) {
  /** @type {Scraper[]} */
  const scrapers = await get("/v1/scrapers");
  const { site, picker } = await oneSite(
    route,
    scrapers.flatMap(({ hosts }) => hosts.slice(0, 1)),
  );
  const top = heading(
    "Rules",
    "What each site's list must and must not hold. Changes are saved as you make them.",
    picker,
  );
  if (!site) return [top, noSiteYet()];
  const editor = await createEditor(send, site, () => showToast("Saved."));
  return [
    top,
    withAside(
      stack(panel(`Rules for ${site.site}`, editor), examples()),
      stack(await tryPanel(site.site), sharePanel(site.site)),
    ),
  ];
}

import { fill, h } from "/shared/dom.js";
import { action, confirmed, tell } from "../feedback.js";
import { exportButton, importButton } from "../files.js";
import { counted, moment } from "../format.js";
import { itemLink, itemList, itemRow, titleOf } from "../items.js";
import { heading, panel, quiet, row, stack, withAside } from "../layout.js";
import { listing } from "../listing.js";
import { anySite } from "../pickers.js";
import { refresh } from "../route.js";
import { get, remove, send, withQuery } from "../api.js";

/** @import { Item } from "/shared/types.js" */
/** @import { View } from "../route.js" */

/**
 * @typedef {object} CachedPage
 * @property {string} site
 * @property {string} id
 * @property {string} url
 * @property {string | null} title
 * @property {number} count
 * @property {"browser" | "service"} via
 * @property {string} fetched_at
 */

/** @param {string} site */
function upkeep(site) {
  const take = async (/** @type {File} */ file) => {
    const { imported, skipped } = await send("POST", "/v1/cache/import", file);
    const rest = skipped ? ` Skipped ${skipped}, of sites that no scraper reads.` : "";
    tell(`Imported ${counted(imported, "page")}.${rest}`);
    refresh();
  };
  const clear = async () => {
    const cost =
      "Your history, rules and labels stay. Lists will be slower, or shorter on sites that Reshelf may not fetch, until you have browsed again.";
    if (!(await confirmed(`Empty the cache of ${site || "every site"}?`, cost, "Empty"))) return;
    await remove("/v1/cache", { site });
    tell("Emptied.");
    refresh();
  };
  return panel(
    "Move or empty it",
    quiet("Only the items on each list are kept, never the page itself."),
    row(
      exportButton("Export", withQuery("/v1/cache/export", { site }), "reshelf-cache.json"),
      importButton("Import…", take),
      action("Empty…", clear, { className: "danger" }),
    ),
  );
}

/** @type {View} */
export async function cacheView(place) {
  const { site, chosen, picker } = await anySite(place);
  const detail = h("div", { className: "stack", tabIndex: -1 });

  /**
   * @param {CachedPage} page
   * @param {boolean} fresh
   */
  async function open(page, fresh) {
    /** @type {{related: Item[]}} */
    const { related } = await get("/v1/related", { url: page.url, fresh });
    const again = async () => {
      await open(page, true);
      await pages.show();
      tell("Read again from the site.");
    };
    const list = itemList(related.map((item) => itemRow(item)));
    fill(
      detail,
      panel(`The list on ${titleOf(page)}`, row(action("Read it again", again)), list),
    ).focus();
  }

  /** @param {CachedPage} page */
  function cells(page) {
    const title = titleOf(page);
    const erase = async () => {
      await remove("/v1/cache", { site: page.site, id: page.id });
      fill(detail);
      await pages.show();
      tell(`Deleted the list on ${title}.`);
    };
    return [
      h("div", {}, itemLink(page), h("p", { className: "quiet small" }, page.site)),
      h(
        "div",
        {},
        moment(page.fetched_at),
        h(
          "p",
          { className: "quiet small" },
          page.via === "browser" ? "in your browser" : "by Reshelf",
        ),
      ),
      row(
        action(counted(page.count, "item"), () => open(page, false), {
          className: "link",
          ariaLabel: `${counted(page.count, "item")} on ${title}`,
        }),
        action("Delete", erase, { className: "link danger", ariaLabel: `Delete ${title}` }),
      ),
    ];
  }

  const pages = listing({
    columns: ["Page", "Read", "Actions"],
    load: (page) => get("/v1/cache", { site, ...page }),
    cells,
    nothing: () => "The cache is empty. It fills as you browse.",
  });
  await pages.show();
  const total = chosen.reduce((sum, each) => sum + each.pages, 0);
  return [
    heading(
      "Cache",
      "The related lists that Reshelf has read. It draws on these before it asks a site for anything.",
      picker,
    ),
    withAside(panel(counted(total, "page"), pages.element), stack(upkeep(site), detail)),
  ];
}

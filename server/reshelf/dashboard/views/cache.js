import { withQuery } from "/shared/client.js";
import { div, fill, h, quiet, row, stack } from "/shared/dom.js";
import { titleOf } from "/shared/facts.js";
import { get, remove, send } from "../api.js";
import { action, confirmed, removeButton, showToast } from "../feedback.js";
import { exportButton, importButton } from "../files.js";
import { counted, moment } from "../format.js";
import { itemLink, itemList, itemRow } from "../items.js";
import { caption, heading, panel, withAside } from "../layout.js";
import { listing } from "../listing.js";
import { anySite } from "../pickers.js";
import { refresh } from "../route.js";

/** @import { CacheEntry, PageReply } from "reshelf-api" */
/** @import { View } from "../route.js" */

/** @param {string} site */
function maintenancePanel(site) {
  const take = async (/** @type {File} */ file) => {
    const { imported, skipped } = await send("POST", "/v1/cache/import", file);
    const rest = skipped ? ` Skipped ${skipped}, of sites that no scraper reads.` : "";
    showToast(`Imported ${counted(imported, "page")}.${rest}`);
    refresh();
  };
  const clear = async () => {
    const cost =
      "Your history, rules, labels and Exposure stay. Lists will be slower, or shorter on sites that Reshelf may not fetch, until you have browsed again.";
    if (!(await confirmed(`Empty the cache of ${site || "every site"}?`, cost, "Empty"))) return;
    await remove("/v1/cache", { site });
    showToast("Emptied.");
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
export async function cacheView(route) {
  const { site, picker } = await anySite(route);
  const detail = h("div", { className: "stack", tabIndex: -1 });

  /** @param {CacheEntry} page */
  async function open(page) {
    /** @type {PageReply} */
    const { related } = await get("/v1/cache/page", { site: page.site, id: page.id });
    const again = async () => {
      /** @type {PageReply} */
      const read = await get("/v1/related", { url: page.url, fresh: true });
      const [problem] = read.notices ?? [];
      if (problem) throw new Error(`Could not read it again: ${problem.text}`);
      await Promise.all([open(page), update()]);
      const isKept = page.via === "browser" && read.via !== "browser";
      const preferred = isKept ? " While it is fresh, the list from your browser is kept." : "";
      showToast(`Read again from the site.${preferred}`);
    };
    const list = itemList(related.map((item) => itemRow(item)));
    fill(
      detail,
      panel(`The list on ${titleOf(page)}`, row(action("Read it again", again)), list),
    ).focus();
  }

  /** @param {CacheEntry} page */
  function cells(page) {
    const title = titleOf(page);
    const erase = async () => {
      await remove("/v1/cache", { site: page.site, id: page.id });
      fill(detail);
      await update();
      showToast(`Deleted the list on ${title}.`);
    };
    return [
      div(itemLink(page), caption(page.site)),
      div(
        moment(page.fetched_at),
        caption(page.via === "browser" ? "in your browser" : "by Reshelf"),
      ),
      row(
        action(counted(page.count, "item"), () => open(page), {
          className: "link",
          ariaLabel: `${counted(page.count, "item")} on ${title}`,
        }),
        removeButton("Delete", title, erase),
      ),
    ];
  }

  const pages = listing({
    columns: ["Page", "Read", "Actions"],
    load: (page) => get("/v1/cache", { site, ...page }),
    cells,
    nothing: () => "The cache is empty. It fills as you browse.",
  });
  const listed = panel("", pages.element);

  async function update() {
    const [{ chosen }] = await Promise.all([anySite(route), pages.show()]);
    const total = chosen.reduce((sum, each) => sum + each.pages, 0);
    listed.children[0].textContent = counted(total, "page");
  }
  await update();
  return [
    heading(
      "Cache",
      "The related lists that Reshelf has read. It draws on these before it asks a site for anything.",
      picker,
    ),
    withAside(listed, stack(maintenancePanel(site), detail)),
  ];
}

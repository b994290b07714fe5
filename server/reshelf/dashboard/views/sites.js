// Each site's health, and the scrapers that read them.

import { sitePath } from "/shared/client.js";
import { command, div, h, quiet } from "/shared/dom.js";
import { checkbox } from "/shared/editor/controls.js";
import { nameOf, sentence } from "/shared/words.js";
import { get, remove, send } from "../api.js";
import { attempt, confirmed, removeButton, showToast } from "../feedback.js";
import { badge, caption, heading, panel, table } from "../layout.js";
import { noSiteYet } from "../pickers.js";
import { refresh, viewLink } from "../route.js";

/** @import { Health, Listed as Scraper, Summary as UsedSite } from "reshelf-api" */
/** @import { View } from "../route.js" */

/** @type {Record<string, Parameters<typeof badge>>} */
const STATES = {
  ok: ["Working", "good"],
  untried: ["Not read yet", ""],
  resting: ["Resting", "warn"],
  failing: ["Not working", "bad"],
  blocked: ["Blocked us", "warn"],
  broken: ["Scraper broken", "bad"],
};

/** @param {Health} health */
function healthOf({ state, text }) {
  const [name, tone] = STATES[state];
  const trouble = tone === "warn" || tone === "bad";
  return div(badge(name, tone), trouble && caption(sentence(text)));
}

/** @param {UsedSite} used */
function siteCells({ site, scraper, pages, has_rules: hasRules, health, fetch_in_browser: on }) {
  const name = h("span", { className: "title" }, site);
  const cached = viewLink(
    pages.toLocaleString(),
    "cache",
    { site },
    { ariaLabel: `${pages} cached pages of ${site}` },
  );
  if (!scraper) return [name, badge("No scraper", "warn"), cached, null, null];
  const inBrowser = checkbox("In my browser", on, (checked) =>
    attempt(async () => {
      const path = `${sitePath(site)}/settings`;
      await send("PUT", path, { fetch_in_browser: checked }).finally(refresh);
      showToast(
        checked
          ? `Your browser will fetch pages of ${site}.`
          : `Reshelf will fetch pages of ${site}.`,
      );
    }),
  );
  Object.assign(inBrowser.children[0], {
    id: `in-browser-${site}`,
    ariaLabel: `In my browser: ${site}`,
  });
  const verb = hasRules ? "Edit" : "Add";
  const rules = viewLink(verb, "rules", { site }, { ariaLabel: `${verb} rules for ${site}` });
  return [name, healthOf(health), cached, rules, inBrowser];
}

/** @param {Scraper} scraper */
function scraperCells({ name, source, health, hosts, attributes, checked }) {
  const erase = async () => {
    const cost = `The file ${source} is deleted. Your rules and history stay.`;
    if (!(await confirmed(`Delete the scraper “${name}”?`, cost, "Delete"))) return;
    await remove(`/v1/scrapers/${encodeURIComponent(name)}`);
    refresh();
  };
  const bundled = source === "bundled";
  const origin = source.startsWith("the pack ") ? sentence(source) : "Your own";
  const more = hosts.length > 1 ? ` and ${hosts.length - 1} more` : "";
  const small = (/** @type {string} */ text) => h("span", { className: "small" }, text);
  return [
    div(h("span", { className: "title" }, name), caption(`${hosts[0] ?? ""}${more}`)),
    health.state === "broken"
      ? healthOf(health)
      : small(Object.keys(attributes).map(nameOf).join(", ")),
    bundled ? (checked ? small(checked) : badge("Untested", "warn")) : badge(origin),
    source.endsWith(".toml") && removeButton("Delete", name, erase),
  ];
}

/** @type {View} */
export async function sitesView() {
  /** @type {[UsedSite[], Scraper[]]} */
  const [used, scrapers] = await Promise.all([get("/v1/sites"), get("/v1/scrapers")]);
  const ownFirst = scrapers.toSorted(
    (a, b) => Number(a.source === "bundled") - Number(b.source === "bundled"),
  );
  return [
    heading("Sites", "Whether each site can still be read, and who fetches its pages."),
    panel(
      "Sites that you use",
      used.length
        ? table(["Site", "Health", "Cached", "Rules", "Fetch"], used.map(siteCells))
        : noSiteYet(),
      used.length > 0 &&
        quiet(
          "Fetch in your browser where a list depends on your sign-in, consent or region. The site may count those pages as visits.",
        ),
    ),
    panel(
      "Sites that Reshelf can read",
      quiet(
        "A scraper says where a site keeps its related items. For another site, choose “Use Reshelf here” in the extension, or run ",
        command("reshelf scrapers new"),
        ".",
      ),
      table(["Scraper", "Attributes", "Last checked", "Actions"], ownFirst.map(scraperCells)),
    ),
  ];
}

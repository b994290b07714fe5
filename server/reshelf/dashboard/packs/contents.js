// What a pack holds, as both its preview and its panel show it.

import { bullets, div, h, paragraph, stack } from "/shared/dom.js";
import { siteName } from "../format.js";
import { caption } from "../layout.js";

/** @import { PackRuleInfo, PackPreview, Reach } from "reshelf-api" */
/** @import { Child } from "/shared/dom.js" */

/** @param {Reach[]} reach */
export function reachList(reach) {
  return bullets(reach.map(({ text }) => text));
}

/**
 * @param {PackPreview} pack
 * @param {(rule: PackRuleInfo) => Child} line shows one rule
 */
export function contents({ description, sites = [], rules = [], scrapers = [], reach = [] }, line) {
  const bySite = Map.groupBy(rules, ({ site }) => site);
  const actions = reach.filter(({ kind }) => kind === "address" || kind === "click");
  return stack(
    description && paragraph(description),
    sites.length > 0 && paragraph(h("strong", {}, "It touches: "), sites.map(siteName).join(", ")),
    ...[...bySite].map(([site, some]) =>
      div(
        h("h3", {}, `Rules for ${siteName(site)}`),
        ...some.map((rule) => div(line(rule), rule.note && caption(rule.note))),
      ),
    ),
    ...scrapers.map(({ name, hosts, note }) =>
      div(h("h3", {}, `Scraper “${name}”`), paragraph(hosts.join(", ")), note && caption(note)),
    ),
    actions.length > 0 && div(h("h3", {}, "What its scrapers do"), reachList(actions)),
  );
}

// The welcome page's card for a site that is on: its terms, a first rule, and its shelf's state.

import { rulesPath } from "../shared/client.js";
import { command, div, externalLink, fill, h, quiet, suggestionsFor } from "../shared/dom.js";
import { poll } from "../shared/poll.js";
import { get, send, siteAt } from "../worker/api.js";
import { accessTo, isLocal, messageTab, refreshTabs } from "../worker/permissions.js";
import { accessControls } from "./access.js";
import { offerCatalogue } from "./catalogue.js";
import { problem, toggle } from "./components.js";

/** @import { Listed as Scraper, Review } from "reshelf-api" */
/** @import { Site } from "../shared/types.js" */

const STATUS_MS = 1000;

/**
 * A site with a host for each language, such as `*.example.org`, is offered in the reader's.
 * @param {string} host
 */
const concrete = (host) => host.replace("*", navigator.language.split("-")[0]);

/** @param {Scraper} scraper */
const isDemo = ({ name }) => name === "reshelf-demo";

/** @param {Scraper} scraper */
export const siteName = (scraper) =>
  isDemo(scraper) ? "The demo" : scraper.hosts[0].replace(/^(www|\*)\./, "");

/**
 * The site's first preset that needs neither labels nor a history.
 * @param {Scraper} scraper
 * @param {Site} site
 */
async function suggestion(scraper, site) {
  const preset = site.presets.find(({ rules }) => {
    const used = [...JSON.stringify(rules).matchAll(/"attribute":"(.*?)"/g)];
    return !rules.calibrate && used.every(([, name]) => name in scraper.attributes);
  });
  if (!preset) return [quiet("Press Rules above the related items to add a rule.")];
  const path = rulesPath(site.site);
  const change = async (/** @type {boolean} */ on) => {
    await send("POST", `${path}/presets`, { name: preset.name, on });
    refreshTabs();
  };
  const label = `Suggested rule: ${preset.name}`;
  /** @type {Review} */
  const { presets } = await get(`${path}/review`);
  const isOn = presets.some(({ name, on }) => on && name === preset.name);
  return [toggle(label, isOn, change), quiet(preset.description)];
}

/**
 * Shows the shelf's line from a tab of the site, for as long as the element is in the page.
 * @param {HTMLElement} element
 * @param {string} host
 */
async function followShelf(element, host) {
  const read = async () => {
    const tabs = await chrome.tabs.query({ url: accessTo([host]).origins });
    const own = tabs.filter(({ url }) => !isLocal(host) || URL.parse(url ?? "")?.host === host);
    const replies = await Promise.all(own.map(({ id }) => id && messageTab(id, "status")));
    return replies.map((reply) => reply?.status?.line).findLast(Boolean);
  };
  let wasShown = false;
  for await (const line of poll(read, { everyMs: STATUS_MS })) {
    if (wasShown && !element.isConnected) return;
    wasShown = element.isConnected;
    const text = line ? `Your shelf there: ${line}` : "Open any item there, and look at its shelf.";
    if (element.textContent !== text) element.textContent = text;
  }
}

/**
 * @param {Scraper} scraper
 * @param {boolean} isNew whether it was switched on just now
 */
export function siteCard(scraper, isNew) {
  const body = div();
  const picker = h("input", { value: concrete(scraper.hosts[0]), required: true });
  const choices = scraper.hosts.filter((host) => !host.includes("*"));
  const list = suggestionsFor(picker, choices);
  const pickerRow = h("label", { hidden: true }, "Your address for it ", picker, list);

  /** @param {boolean} readRobots */
  async function draw(readRobots) {
    const host = picker.value.trim().replace(/^https?:\/\/|\/.*/g, "");
    const site = await siteAt(host);
    if (!site) throw new Error(`${host} is not an address of this site.`);
    // Each country's or language's host of some sites has its own rules.
    if (site.hosts.join() !== scraper.hosts.join()) pickerRow.hidden = false;
    const href = `${isLocal(host) ? "http" : "https"}://${host}/`;
    const link = externalLink(href, `Open ${isDemo(scraper) ? "the demo" : host}`);
    const state = h("span", { role: "status" });
    fill(
      body,
      isDemo(scraper) && quiet("It is there only while ", command("reshelf demo"), " runs."),
      ...(await suggestion(scraper, site)),
      ...(isLocal(host) ? [] : await accessControls(host, readRobots, refreshTabs)),
      h("p", { className: "buttons" }, link, state),
      await offerCatalogue(host),
    );
    followShelf(state, host);
  }

  const show = (/** @type {boolean} */ readRobots) =>
    draw(readRobots).catch((error) => fill(body, problem(error)));
  picker.onchange = () => show(true);
  const card = h("section", { className: "site" }, h("h3", {}, siteName(scraper)), pickerRow, body);
  show(isNew).then(() => isNew && card.scrollIntoView({ block: "nearest" }));
  return card;
}

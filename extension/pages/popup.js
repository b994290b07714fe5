// The toolbar popup: the current site's switch, state and rules.

import { codeOf } from "../shared/errors.js";
import { button, fill, h, messageOf } from "../shared/dom.js";
import { createEditor } from "../shared/editor/editor.js";
import { isLocal, isSwitchedOn, tell, wakeTabs } from "../worker/permissions.js";
import { call, rulesPath, serviceAddress, siteAt } from "../worker/api.js";
import { keepForTab } from "../worker/tab-storage.js";
import {
  grantButton,
  main,
  pause,
  primary,
  problem,
  switchSite,
  toggle,
  UNCHECKED,
} from "./components.js";

/** @import { Site } from "../shared/types.js" */

const STATUS_MS = 400;

// Where the browser will not open a popup from the shelf, this page opens in a tab instead.
const named = new URLSearchParams(location.search).get("tab");
const [tab] = named
  ? [await chrome.tabs.get(Number(named))]
  : await chrome.tabs.query({ active: true, currentWindow: true });
const tabId = tab.id ?? chrome.tabs.TAB_ID_NONE;
const url = new URL(tab.url || "about:blank");
const state = h("p", { className: "state", role: "status" });
const notes = h("div", { className: "notes" });

async function followState() {
  for (;;) {
    const { status } = (await tell(tabId, "status")) ?? {};
    const line = status?.line ?? "No shelf on this page";
    /** @type {string[]} */
    const told = status?.notes ?? [];
    if (state.textContent !== line) state.textContent = line;
    if (notes.textContent !== told.join("")) fill(notes, ...told.map((note) => h("p", {}, note)));
    await pause(STATUS_MS);
  }
}

async function teach() {
  // The browser's question may close the popup, so the worker must already know what it is for.
  const noted = keepForTab(tabId, "teach", url.origin);
  const granted = await switchSite([url.host], true);
  await noted;
  if (!granted) return;
  await tell(tabId, "refresh");
  window.close();
}

function fixtureButton() {
  const result = h("p", { className: "quiet", role: "status" });
  const save = async () => {
    try {
      const html = await tell(tabId, "html");
      const { path } = await call("POST", "/v1/scrapers/fixtures", { url: url.href, html });
      result.textContent = `Saved as ${path}`;
    } catch (error) {
      result.textContent = messageOf(error);
    }
  };
  return [button("Save this page as a fixture", save), result];
}

/** @param {Site} site */
function siteSettings(site) {
  const setFetching = async (/** @type {boolean} */ on) => {
    const path = `/v1/sites/${encodeURIComponent(site.site)}/settings`;
    await call("PUT", path, { fetch_in_browser: on });
    tell(tabId, "refresh");
    return true;
  };
  return h(
    "details",
    {},
    h("summary", {}, "This site"),
    toggle("Fetch pages in my browser", site.fetch_in_browser, setFetching),
    h(
      "p",
      { className: "quiet" },
      "For lists that depend on your sign-in or region. The site may count those pages as visits.",
    ),
    h(
      "div",
      { className: "buttons" },
      button("Point at the shelf again", teach),
      ...fixtureButton(),
    ),
  );
}

/** @param {Site} site */
async function rulesEditor(site) {
  const path = rulesPath(site.site);
  return createEditor({
    site,
    rules: await call("GET", path),
    async save(rules) {
      await call("PUT", path, rules);
      tell(tabId, "refresh");
    },
  });
}

/** @param {string[]} hosts */
function siteSwitch(hosts) {
  if (isLocal(url.host)) return h("h2", {}, url.host);
  return toggle(url.host, true, (on) => switchSite(hosts, on).finally(show));
}

async function contents() {
  if (tab.incognito) {
    const text = "Nothing is recorded in a private window. Change your rules in an ordinary one.";
    return [state, notes, h("p", { className: "quiet" }, text)];
  }
  const address = await serviceAddress();
  const dashboard = h("a", { href: address, target: "_blank" }, "Dashboard");
  const sites = h("a", { href: "welcome.html", target: "_blank" }, "All sites");
  const links = h("nav", {}, sites, dashboard);
  if (!/^https?:$/.test(url.protocol) || url.origin === address) {
    await call("GET", "/v1/pairings");
    return [h("p", {}, "Open a page that has related items, then come back here."), links];
  }
  const [site, on] = await Promise.all([siteAt(url.host, true), isSwitchedOn(url.host)]);
  if (!site) {
    return [
      on ? siteSwitch([url.host]) : h("h2", {}, url.host),
      h("p", {}, "Reshelf does not know this site yet. It can look for the related items here."),
      primary("Use Reshelf here", teach),
      links,
    ];
  }
  const hosts = [...site.hosts, url.host];
  if (!on) {
    return [
      h("h2", {}, url.host),
      h("p", {}, "Reshelf is off on this site. ", site.bundled && !site.checked && UNCHECKED),
      primary("Switch on", () => switchSite(hosts, true).then(show)),
      links,
    ];
  }
  const broken = site.health.state === "broken" && problem(site.health.text);
  return [
    siteSwitch(hosts),
    state,
    await rulesEditor(site),
    siteSettings(site),
    notes,
    broken,
    links,
  ];
}

/** @param {unknown} error */
async function remedy(error) {
  if (codeOf(error) === "no_access") return grantButton(() => wakeTabs().then(show));
  if (codeOf(error) === "unpaired") return primary("Pair", () => chrome.runtime.openOptionsPage());
  return h(
    "div",
    { className: "buttons" },
    primary("Try again", () => tell(tabId, "refresh").then(show)),
    button("Set up", () => chrome.runtime.openOptionsPage()),
  );
}

async function show() {
  try {
    fill(main, ...(await contents()));
  } catch (error) {
    fill(main, problem(error), await remedy(error));
  }
}

followState();
await show();

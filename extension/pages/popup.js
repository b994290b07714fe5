// The toolbar popup: the current site's switch, state and rules.

import { sitePath } from "../shared/client.js";
import { button, disclosure, fill, h, paragraph, quiet } from "../shared/dom.js";
import { createScopedEditor } from "../shared/editor/editor.js";
import { codeOf, messageOf } from "../shared/errors.js";
import { poll } from "../shared/poll.js";
import { get, isServiceOrigin, send, siteAt } from "../worker/api.js";
import { isLocal, isSwitchedOn, messageTab, refreshTabs } from "../worker/permissions.js";
import { setTabValue } from "../worker/tab-storage.js";
import { accessControls } from "./access.js";
import { offerCatalogue } from "./catalogue.js";
import {
  dashboardLink,
  grantButton,
  main,
  primary,
  problem,
  switchSite,
  toggle,
  UNCHECKED,
} from "./components.js";

/** @import { FeedSwitch } from "reshelf-api" */
/** @import { Site } from "../shared/types.js" */

const STATUS_MS = 400;

// Where the browser will not open a popup from the shelf, this page opens in a tab instead.
const tabInQuery = new URLSearchParams(location.search).get("tab");
const [tab] = tabInQuery
  ? [await chrome.tabs.get(Number(tabInQuery))]
  : await chrome.tabs.query({ active: true, currentWindow: true });
const tabId = tab.id ?? chrome.tabs.TAB_ID_NONE;
const url = new URL(tab.url || "about:blank");
const state = h("p", { className: "state", role: "status" });
const notes = h("div", { className: "notes" });
const refreshTab = () => messageTab(tabId, "refresh");

async function followState() {
  for await (const reply of poll(() => messageTab(tabId, "status"), { everyMs: STATUS_MS })) {
    const status = reply?.status;
    const line = status?.line ?? "No shelf on this page";
    /** @type {string[]} */
    const told = status?.notes ?? [];
    if (state.textContent !== line) state.textContent = line;
    if (notes.textContent !== told.join("")) fill(notes, ...told.map((note) => paragraph(note)));
  }
}

/** @param {boolean} [feed] whether to learn a feed or a shelf; by default, what the page has */
async function startPicker(feed) {
  // The permission prompt may close the popup, so record the reader's intent first.
  const noted = setTabValue(tabId, "pickerRequest", { origin: url.origin, feed });
  const granted = await switchSite([url.host], true);
  await noted;
  if (!granted) return;
  await refreshTab();
  window.close();
}

function fixtureButton() {
  const result = h("p", { className: "quiet", role: "status" });
  const save = async () => {
    try {
      const html = await messageTab(tabId, "html");
      const { path } = await send("POST", "/v1/scrapers/fixtures", { url: url.href, html });
      result.textContent = `Saved as ${path}`;
    } catch (error) {
      result.textContent = messageOf(error);
    }
  };
  return [button("Save this page as a fixture", save), result];
}

/** @param {Site} site */
async function feedSwitches(site) {
  const path = `${sitePath(site.site)}/feeds`;
  /** @type {FeedSwitch[]} */
  const feeds = await get(path);
  const switches = feeds.map(({ name, title, on }) =>
    toggle(title, on, async (wanted) => {
      await send("PUT", `${path}/${encodeURIComponent(name)}`, { on: wanted });
      refreshTab();
    }),
  );
  const about = quiet("Your rules act on these lists too. One that is off is left untouched.");
  return feeds.length > 0 && disclosure("Feeds", about, ...switches);
}

/** @param {Site} site */
function siteSettings(site) {
  const setFetching = async (/** @type {boolean} */ on) => {
    const path = `${sitePath(site.site)}/settings`;
    await send("PUT", path, { fetch_in_browser: on });
    refreshTab();
  };
  return disclosure(
    "This site",
    toggle("Fetch pages in my browser", site.fetch_in_browser, setFetching),
    quiet(
      "For lists that depend on your sign-in or region. The site may count those pages as visits.",
    ),
    h(
      "div",
      { className: "buttons" },
      button("Point at the shelf again", () => startPicker(false)),
      button("Learn a feed here", () => startPicker(true)),
      ...fixtureButton(),
    ),
  );
}

/** @param {string[]} hosts */
function siteSwitch(hosts) {
  if (isLocal(url.host)) return h("h2", {}, url.host);
  return toggle(url.host, true, (on) => switchSite(hosts, on).finally(show));
}

/** @param {boolean} justSwitchedOn */
async function contents(justSwitchedOn) {
  if (tab.incognito) {
    const text = "Nothing is recorded in a private window. Change your rules in an ordinary one.";
    return [state, notes, quiet(text)];
  }
  const sites = h("a", { href: "welcome.html", target: "_blank" }, "All sites");
  const links = h("nav", {}, sites, dashboardLink("Dashboard"));
  if (!/^https?:$/.test(url.protocol) || (await isServiceOrigin(url.origin))) {
    await get("/v1/pairings"); // throws if the service is down, or this browser is not paired
    return [paragraph("Open a page that has related items, then come back here."), links];
  }
  const [site, on] = await Promise.all([siteAt(url.host, true), isSwitchedOn(url.host)]);
  if (!site) {
    return [
      on ? siteSwitch([url.host]) : h("h2", {}, url.host),
      paragraph("Reshelf does not know this site yet. It can look for the related items here."),
      primary("Use Reshelf here", () => startPicker()),
      links,
    ];
  }
  const hosts = [...site.hosts, url.host];
  if (!on) {
    return [
      h("h2", {}, url.host),
      paragraph("Reshelf is off on this site. ", site.bundled && !site.checked && UNCHECKED),
      // Shown before switching on too, as the permission prompt may close the popup.
      ...(await accessControls(url.host, false, () => {})),
      primary("Switch on", () => switchSite(hosts, true).then((on) => show(on))),
      links,
    ];
  }
  const broken = site.health.state === "broken" && problem(site.health.text);
  return [
    siteSwitch(hosts),
    ...(justSwitchedOn ? await accessControls(url.host, true, show) : []),
    justSwitchedOn && (await offerCatalogue(url.host)),
    state,
    await createScopedEditor(send, site, refreshTab, url.href),
    await feedSwitches(site),
    siteSettings(site),
    notes,
    broken,
    links,
  ];
}

/** @param {unknown} error */
async function recoveryButtons(error) {
  if (codeOf(error) === "no_access") return grantButton(() => refreshTabs().then(() => show()));
  if (codeOf(error) === "unpaired") return primary("Pair", () => chrome.runtime.openOptionsPage());
  return h(
    "div",
    { className: "buttons" },
    primary("Try again", () => refreshTab().then(() => show())),
    button("Set up", () => chrome.runtime.openOptionsPage()),
  );
}

async function show(justSwitchedOn = false) {
  try {
    fill(main, ...(await contents(justSwitchedOn)));
  } catch (error) {
    fill(main, problem(error), await recoveryButtons(error));
  }
}

followState();
await show();
/** @type {HTMLElement | null} */ (main.querySelector("input.wish"))?.focus();

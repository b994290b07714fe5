// The first-run page, and later the list of sites: connect, choose sites, choose a rule.

import {
  button,
  command,
  disclosure,
  div,
  fill,
  h,
  paragraph,
  quiet,
  submitForm,
} from "../shared/dom.js";
import { codeOf } from "../shared/errors.js";
import { poll } from "../shared/poll.js";
import {
  get,
  resetServiceAddress,
  serviceAddress,
  setServiceAddress,
  typedAddress,
} from "../worker/api.js";
import { lastAnswer } from "../worker/host.js";
import { isLocal, isSwitchedOn, refreshTabs } from "../worker/permissions.js";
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
import { pair } from "./pairing.js";
import { siteCard, siteName } from "./site-card.js";

/** @import { Listed as Scraper } from "reshelf-api" */
/** @import { Child } from "../shared/dom.js" */

const RETRY_MS = 1500;
const STEPS = ["Connect to Reshelf", "Choose your sites", "Choose a rule, and open a page"];

/** @param {Child[][]} contents of each step; those before the first with any are done */
function showSteps(...contents) {
  const current = contents.findIndex((children) => children.length);
  const steps = STEPS.map((title, index) =>
    h(
      "li",
      {
        className: index < current ? "done" : contents[index] ? "" : "later",
        ariaCurrent: index === current ? "step" : null,
      },
      h("h2", {}, title),
      ...(contents[index] ?? []),
    ),
  );
  fill(main, h("ol", { className: "steps" }, ...steps));
}

async function addressForm() {
  const input = h("input", { value: await serviceAddress(), required: true });
  const result = div();
  const label = h("label", {}, "The service's address ", input);
  const save = () =>
    setServiceAddress(input.value.trim()).then(show, (error) => fill(result, problem(error)));
  const reset =
    Boolean(await typedAddress()) && button("Reset", () => resetServiceAddress().then(show));
  const form = submitForm("buttons", save, label, h("button", {}, "Use it"), reset, result);
  return disclosure("It runs on another port", form);
}

async function awaitService() {
  const step = paragraph(
    "In a terminal, run ",
    command("reshelf setup"),
    " once, and this browser will start Reshelf by itself. This page then goes on.",
  );
  const otherwise = quiet(
    "A Snap or Flatpak browser may be unable to, and none can start it in Docker. Then run ",
    command("reshelf setup --at-login"),
    " or ",
    command("reshelf serve"),
    ", and pair.",
  );
  showSteps([step, otherwise, await addressForm()]);
  const check = () => get("/healthz").catch(() => false);
  for await (const isUp of poll(check, { everyMs: RETRY_MS, first: false })) {
    if (isUp) await show();
    if (!step.isConnected) return;
  }
}

/** @param {unknown} [error] */
async function offerPairing(error) {
  const showCode = (/** @type {string} */ text) =>
    showSteps([
      paragraph("Approve the request in the tab that just opened, if it shows this code:"),
      h("p", { className: "code" }, text),
      quiet("Or run ", command("reshelf pair"), " in a terminal."),
    ]);
  showSteps([
    paragraph(
      "The service holds your rules and history, so it asks you before it lets anything in.",
    ),
    Boolean(error) && problem(error),
    primary("Pair", () => pair(showCode).then(refreshTabs).then(show, offerPairing)),
    quiet(
      "Most browsers need no pairing: run ",
      command("reshelf setup"),
      " and reload this page.",
    ),
    await addressForm(),
  ]);
}

/**
 * A site's switch. Its card is in `cards` while it is on.
 * @param {Scraper} scraper
 * @param {HTMLElement} cards
 */
async function siteRow(scraper, cards) {
  const { source, hosts, checked } = scraper;
  const isOn = isLocal(hosts[0]) || (await isSwitchedOn(hosts[0]));
  let card = isOn ? cards.appendChild(siteCard(scraper, false)) : null;
  if (isLocal(hosts[0])) {
    return h(
      "li",
      {},
      h("span", { className: "switch" }, h("span", {}, siteName(scraper)), "always on"),
    );
  }
  const change = async (/** @type {boolean} */ on) => {
    if (!(await switchSite(hosts, on))) return false;
    card?.remove();
    card = on ? cards.appendChild(siteCard(scraper, true)) : null;
  };
  return h(
    "li",
    {},
    toggle(siteName(scraper), isOn, change),
    source === "bundled" &&
      !checked &&
      h("small", { className: "quiet", title: UNCHECKED }, "untested"),
  );
}

/** @param {Scraper[]} scrapers */
async function offerSites(scrapers) {
  const cards = h("div", { className: "site-cards" });
  const known = scrapers.filter(({ hosts }) => hosts.length);
  const rows = await Promise.all(known.map((scraper) => siteRow(scraper, cards)));
  showSteps(
    [],
    [
      paragraph("Reshelf sees only the sites that you switch on."),
      h("ul", { className: "sites" }, ...rows),
      quiet("On any other site, press Reshelf's toolbar button and choose “Use Reshelf here”."),
    ],
    [
      cards,
      quiet(
        "For more rules, press Rules above any shelf. Your history and settings are in the ",
        dashboardLink("dashboard"),
        ".",
      ),
    ],
  );
  if (await typedAddress()) main.append(await addressForm());
}

async function show() {
  try {
    await get("/healthz");
    await offerSites(await get("/v1/scrapers"));
  } catch (error) {
    const why = codeOf(error);
    // With no host the last answer is false. A host that could not start the service says why.
    const hasNoHost = (await lastAnswer()) === false || (await typedAddress());
    if (why === "unpaired") await offerPairing();
    else if (why === "no_access") showSteps([problem(error), await grantButton(show)]);
    else if (hasNoHost && (why === "offline" || why === "slow")) awaitService();
    else showSteps([problem(error), primary("Try again", show), await addressForm()]);
  }
}

showSteps([h("p", { role: "status" }, "Starting Reshelf…")]);
await show();

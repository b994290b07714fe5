// The first-run page, and later the list of sites: start the service, pair, switch a site on.

import { fill, h, paragraph, quiet, submitForm } from "../shared/dom.js";
import { codeOf } from "../shared/errors.js";
import { poll } from "../shared/poll.js";
import { get, serviceAddress, setServiceAddress } from "../worker/api.js";
import { isLocal, isSwitchedOn, refreshTabs } from "../worker/permissions.js";
import {
  grantButton,
  main,
  primary,
  problem,
  switchSite,
  toggle,
  UNCHECKED,
} from "./components.js";
import { pair } from "./pairing.js";

/** @import { Listed as Scraper } from "reshelf-api" */
/** @import { Child } from "../shared/dom.js" */

const RETRY_MS = 1500;
const STEPS = ["Start the service", "Pair this browser", "Switch a site on"];

/**
 * @param {number} current
 * @param {Child[]} contents
 */
function showStep(current, ...contents) {
  const steps = STEPS.map((title, index) =>
    h(
      "li",
      { className: index < current ? "done" : "", ariaCurrent: index === current ? "step" : null },
      h("h2", {}, title),
      ...(index === current ? contents : []),
    ),
  );
  fill(main, h("ol", { className: "steps" }, ...steps));
}

/** @param {string} address */
function addressForm(address) {
  const input = h("input", { value: address, required: true });
  const result = h("div");
  const label = h("label", {}, "The service's address ", input);
  const save = () =>
    setServiceAddress(input.value.trim()).then(show, (error) => fill(result, problem(error)));
  const form = submitForm("buttons", save, label, h("button", {}, "Use it"), result);
  return h("details", {}, h("summary", {}, "It runs on another port"), form);
}

async function awaitService() {
  const step = paragraph(
    "In a terminal, run ",
    h("code", {}, "reshelf serve"),
    ", or ",
    h("code", {}, "reshelf demo"),
    " to get a film site to try. This page goes on by itself.",
  );
  showStep(0, step, addressForm(await serviceAddress()));
  const check = () => get("/healthz").catch(() => false);
  for await (const isUp of poll(check, { everyMs: RETRY_MS, first: false })) {
    if (isUp) await show();
    if (!step.isConnected) return;
  }
}

/** @param {unknown} [error] */
async function offerPairing(error) {
  const showCode = (/** @type {string} */ code) =>
    showStep(
      1,
      paragraph("Approve the request in the tab that just opened, if it shows this code:"),
      h("p", { className: "code" }, code),
      quiet("Or run ", h("code", {}, "reshelf pair"), " in a terminal."),
    );
  showStep(
    1,
    paragraph(
      "The service holds your rules and history, so it asks you before it lets anything in.",
    ),
    Boolean(error) && problem(error),
    primary("Pair", () => pair(showCode).then(refreshTabs).then(show, offerPairing)),
    addressForm(await serviceAddress()),
  );
}

/** @param {Scraper} scraper */
async function siteRow({ name, source, hosts, checked }) {
  const [host] = hosts;
  if (isLocal(host)) {
    const link = h("a", { href: `http://${host}/`, target: "_blank" }, `Open ${name}`);
    return h("li", {}, h("span", { className: "switch" }, link, "always on"));
  }
  const label = host.replace(/^(www|\*)\./, "");
  return h(
    "li",
    {},
    toggle(label, await isSwitchedOn(host), (on) => switchSite(hosts, on)),
    source === "bundled" &&
      !checked &&
      h("small", { className: "quiet", title: UNCHECKED }, "unchecked"),
  );
}

/** @param {Scraper[]} scrapers */
async function offerSites(scrapers) {
  const rows = await Promise.all(scrapers.filter(({ hosts }) => hosts?.length).map(siteRow));
  showStep(
    2,
    paragraph(
      "Reshelf sees only the sites that you switch on. Open a page there, press Rules above its related items, and pick a preset.",
    ),
    h("ul", { className: "sites" }, ...rows),
    paragraph("On any other site, press Reshelf's toolbar button and choose “Use Reshelf here”."),
  );
}

async function show() {
  try {
    await get("/healthz");
    await offerSites(await get("/v1/scrapers"));
  } catch (error) {
    const code = codeOf(error);
    if (code === "unpaired") await offerPairing();
    else if (code === "no_access") showStep(0, problem(error), await grantButton(show));
    else if (code === "offline" || code === "slow") awaitService();
    else
      showStep(0, problem(error), primary("Try again", show), addressForm(await serviceAddress()));
  }
}

await show();

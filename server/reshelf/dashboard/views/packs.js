import { disclosure, div, h, paragraph, quiet, row, stack } from "/shared/dom.js";
import { checkbox } from "/shared/editor/controls.js";
import { sentence } from "/shared/words.js";
import { get, remove, send } from "../api.js";
import { action, attempt, confirmed, removeButton, showToast } from "../feedback.js";
import { importButton, saveFile } from "../files.js";
import { moment, siteName } from "../format.js";
import {
  caption,
  empty,
  form,
  heading,
  labelled,
  liveStack,
  note,
  panel,
  withAside,
} from "../layout.js";
import { addressForm, showPreview } from "../packs/adding.js";
import { contents, reachList } from "../packs/contents.js";
import { refresh } from "../route.js";

/** @import { Exported, Listed, PackInfo, PackRuleInfo, PackUpdate, WaitingUpdate } from "reshelf-api" */
/** @import { View } from "../route.js" */

const OUTCOMES = {
  updated: "Updated.",
  unchanged: "It is up to date.",
  waiting: "An update needs your approval.",
  failed: "The update failed, so the last good version stays.",
  no_source: "It has no address to update from.",
};

/** @param {PackInfo} pack */
function pathOf({ name }) {
  return `/v1/packs/${encodeURIComponent(name)}`;
}

/**
 * @param {PackInfo} pack
 * @param {PackRuleInfo} rule
 */
function ruleSwitch(pack, { id, text, on }) {
  const box = checkbox(text, on, (checked) =>
    attempt(() => send("PUT", `${pathOf(pack)}/rules/${id}`, { on: checked }).finally(refresh)),
  );
  box.children[0].id = `rule-${pack.digest}-${id}`;
  return box;
}

/**
 * @param {PackInfo} pack
 * @param {WaitingUpdate} update
 */
function waitingNote(pack, { digest, adds }) {
  const approve = async () => {
    await send("POST", `${pathOf(pack)}/approve`, { digest }).finally(refresh);
    showToast(OUTCOMES.updated);
  };
  return h(
    "div",
    { className: "note warn stack" },
    paragraph("An update does more than you have approved, so it is not in use yet."),
    reachList(adds),
    row(action("Take the update", approve, { ariaLabel: `Take the update of ${pack.name}` })),
  );
}

/** @param {PackInfo} pack */
function packPanel(pack) {
  const { name, source, error, waiting } = pack;
  const check = async () => {
    /** @type {PackUpdate[]} */
    const [update] = await send("POST", "/v1/packs/update", { name }).finally(refresh);
    if (update) showToast(OUTCOMES[update.outcome]);
  };
  const erase = async () => {
    if (!(await confirmed(`Remove “${name}”?`, "Your own rules and scrapers stay.", "Remove")))
      return;
    await remove(pathOf(pack)).finally(refresh);
    showToast("Removed.");
  };
  const element = panel(
    name,
    caption(
      `From ${source || "a file"}. Updated ${moment(pack.updated_at)}.`,
      source && pack.checked_at && ` Checked ${moment(pack.checked_at)}.`,
      pack.for_bundled && " It updates the bundled scrapers.",
    ),
    error && note("bad", `The last check failed. ${sentence(error)}`),
    waiting && waitingNote(pack, waiting),
    contents(pack, (rule) => ruleSwitch(pack, rule)),
    row(
      source && action("Check now", check, { ariaLabel: `Check now: ${name}` }),
      removeButton("Remove", name, erase),
    ),
  );
  element.classList.add("pack");
  return element;
}

function addPanel() {
  const box = liveStack();
  const take = async (/** @type {File} */ file) => showPreview(box, { text: await file.text() });
  return panel(
    "Add a pack",
    quiet("A pack is data, never code. You see what it does before it is added."),
    addressForm(box),
    row(importButton("Choose a file…", take)),
    box,
  );
}

/**
 * @param {string[]} sites those with rules of the reader's own
 * @param {Listed[]} scrapers
 */
function exportPanel(sites, scrapers) {
  const name = h("input", { required: true, value: "my-pack", maxLength: 64 });
  const chosen = { sites: new Set(), scrapers: new Set() };
  const notes = liveStack();
  /** @type {(label: string, value: string, among: Set<string>) => HTMLElement} */
  const tick = (label, value, among) =>
    checkbox(label, false, (on) => (on ? among.add(value) : among.delete(value)));
  const ticks = (/** @type {Listed[]} */ some) =>
    some.map((each) => tick(`Scraper ${each.name}`, each.name, chosen.scrapers));
  const save = async () => {
    if (!chosen.sites.size && !chosen.scrapers.size) throw new Error("Tick what to export.");
    const parts = { name: name.value, sites: [...chosen.sites], scrapers: [...chosen.scrapers] };
    /** @type {Exported} */
    const pack = await send("POST", "/v1/packs/export", parts);
    saveFile(`${name.value}.toml`, new Blob([pack.text]));
    notes.replaceChildren(...pack.notes.map((text) => note("", text)));
  };
  const working = scrapers.filter(({ hosts }) => hosts.length);
  const { own = [], others = [] } = Object.groupBy(working, ({ source }) =>
    source.endsWith(".toml") ? "own" : "others",
  );
  return panel(
    "Make a pack",
    quiet("Share your rules or a scraper as one file."),
    div(
      ...sites.map((site) => tick(`Rules for ${siteName(site)}`, site, chosen.sites)),
      ...ticks(own),
      disclosure("Other scrapers", ...ticks(others)),
    ),
    form(save, labelled("Its name", name), h("button", {}, "Export")),
    notes,
  );
}

/** @type {View} */
export async function packsView() {
  const paths = ["/v1/packs", "/v1/rules", "/v1/scrapers"];
  const [packs, rules, scrapers] = await Promise.all(paths.map((path) => get(path)));
  return [
    heading("Packs", "Rules and scrapers that others share. Your own always come first."),
    withAside(
      stack(addPanel(), ...packs.map(packPanel), !packs.length && empty("You have no packs.")),
      stack(exportPanel(Object.keys(rules), scrapers)),
    ),
  ];
}

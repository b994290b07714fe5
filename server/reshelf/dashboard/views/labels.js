import { withQuery } from "/shared/client.js";
import { fill, h, quiet, row, stack, suggestionsFor } from "/shared/dom.js";
import { choice } from "/shared/editor/controls.js";
import { many, nameOf } from "/shared/words.js";
import { get, remove, send } from "../api.js";
import { attempt, removeButton, showToast } from "../feedback.js";
import { exportButton, importButton } from "../files.js";
import { counted } from "../format.js";
import { itemLink } from "../items.js";
import { form, heading, labelled, panel, withAside } from "../layout.js";
import { listing } from "../listing.js";
import { noSiteYet, oneSite } from "../pickers.js";
import { refresh } from "../route.js";
import { labelQueue } from "./label-queue.js";

/** @import { Label } from "reshelf-api" */
/** @import { Site, Value } from "/shared/types.js" */
/** @import { View } from "../route.js" */

/** @param {Value} value */
function formatValue(value) {
  return typeof value === "boolean" ? (value ? "yes" : "no") : many(value).join(", ");
}

/**
 * @param {Site} site
 * @param {() => Promise<void>} changed
 */
function addForm(site, changed) {
  const groups = site.attributes.filter(({ kind, name }) => kind === "text" && name !== "domain");
  /** @type {[string, string][]} */
  const targets = groups.map(({ name }) => [name, `Every item of one ${nameOf(name)}`]);
  const key = h("input", { required: true, autocomplete: "off" });
  const seen = suggestionsFor(key);
  const suggest = (/** @type {string} */ chosen) => {
    const values = groups.find(({ name }) => name === chosen)?.values ?? [];
    fill(seen, ...values.map(({ value }) => new Option(String(value))));
    key.placeholder = { id: "Its address or title", domain: "example.com" }[chosen] ?? "Its name";
  };
  const on = choice(
    "Put it on",
    [["id", "One item"], ...targets, ["domain", "Every link to one domain"]],
    "id",
    suggest,
  );
  suggest(on.value);
  const name = h("input", { required: true, placeholder: "calm" });
  const value = h("input", { placeholder: "yes" });
  const add = async () => {
    const label = { site: site.site, on: on.value, key: key.value, name: name.value };
    await send("PUT", "/v1/labels", { ...label, typed: value.value.trim() || "yes" });
    key.value = "";
    showToast("Labelled.");
    await changed();
  };
  return panel(
    "Add a label",
    form(
      add,
      labelled("Put it on", on),
      labelled("Which", key),
      labelled("Label", name),
      labelled("Value", value),
      h("button", { className: "primary" }, "Add"),
      seen,
    ),
  );
}

/** @param {string} site */
function labelTable(site) {
  /** @param {Required<Label> & {title: string | null, url: string | null}} record */
  function cells({ title, url, ...label }) {
    const { value: stored, ...target } = label;
    let value = stored;
    const subject = `${label.name} of ${title ?? label.key}`;
    const put = (/** @type {{value: Value} | {typed: string}} */ given) =>
      send("PUT", "/v1/labels", { ...target, ...given });
    const input = h("input", {
      value: formatValue(value),
      size: 10,
      ariaLabel: `Value of ${subject}`,
    });
    input.onchange = () =>
      attempt(async () => {
        const list = input.value.split(",").filter((part) => part.trim());
        try {
          if (!list.length) return await erase();
          ({ value } = await put(Array.isArray(value) ? { value: list } : { typed: input.value }));
          showToast("Saved.");
        } finally {
          input.value = formatValue(value);
        }
      });
    const erase = async () => {
      await remove("/v1/labels", target);
      await labels.show();
      showToast(`Deleted ${subject}.`, () => put({ value }).then(() => labels.show()));
    };
    return [
      itemLink({ id: label.on === "id" ? `Item ${label.key}` : label.key, url: url ?? "", title }),
      label.on === "id" ? "item" : nameOf(label.on),
      label.name,
      input,
      removeButton("Delete", subject, erase),
    ];
  }
  const labels = listing({
    columns: ["On", "Kind", "Label", "Value", "Actions"],
    load: (page) => get("/v1/labels", { site, ...page }),
    cells,
    nothing: () => "No labels on this site yet.",
  });
  return labels;
}

/** @param {string} site */
function files(site) {
  const take = async (/** @type {File} */ file) => {
    const { labels, kept } = await send("POST", withQuery("/v1/labels/import", { site }), file);
    const leftOut = kept ? ` Left out ${kept} whose value you have since changed.` : "";
    showToast(`Imported ${counted(labels - kept, "label")}.${leftOut}`);
    refresh();
  };
  return panel(
    "From a spreadsheet",
    quiet(
      "A CSV file with a column named url, channel or domain, and a column for each label; or YouTube's subscriptions.csv.",
    ),
    row(
      importButton("Import…", take),
      exportButton("Export all", "/v1/labels/export", "reshelf-labels.csv"),
    ),
  );
}

/** @type {View} */
export async function labelsView(route) {
  const { site, picker } = await oneSite(route);
  const top = heading(
    "Labels",
    "Your own words for items, such as “calm” or “for children”. Rules can use them like any attribute.",
    picker,
  );
  if (!site) return [top, noSiteYet(), files("")];
  const labels = labelTable(site.site);
  await labels.show();
  const changed = () => labels.show();
  return [
    top,
    withAside(
      stack(labelQueue(site, changed), panel("Your labels", labels.element)),
      stack(addForm(site, changed), files(site.site)),
    ),
  ];
}

// Adding a pack: an address or a file, then a preview, then the reader's yes.

import { button, fill, h, paragraph, row } from "/shared/dom.js";
import { send } from "../api.js";
import { action, dismiss, showToast } from "../feedback.js";
import { caption, form, labelled, note } from "../layout.js";
import { go, refresh } from "../route.js";
import { contents } from "./contents.js";

/** @import { PackSource, PackPreview } from "reshelf-api" */

/**
 * @param {HTMLElement} box
 * @param {Partial<PackSource>} source
 */
export async function showPreview(box, source) {
  fill(box);
  /** @type {PackPreview} */
  const pack = await send("POST", "/v1/packs/preview", source);
  dismiss();
  const add = async () => {
    await send("POST", "/v1/packs", { ...source, digest: pack.digest });
    showToast(`Added “${pack.name}”.`);
    if (source.for_bundled) go("packs");
    else refresh();
  };
  fill(
    box,
    h(
      "section",
      { className: "pack-preview stack", ariaLabel: "Preview" },
      h("h3", { className: "title" }, `Preview of “${pack.name}”`),
      contents(pack, ({ text }) => paragraph(text)),
      pack.replaces && note("warn", "It replaces your pack of this name."),
      caption(
        source.address
          ? "It is refreshed daily. An update that reaches further asks you first."
          : "A pack from a file is not refreshed.",
      ),
      row(
        action("Add this pack", add, { className: "primary" }),
        button("Cancel", () => fill(box)),
      ),
    ),
  );
}

/**
 * @param {HTMLElement} box for the preview
 * @param {boolean} forBundled
 */
export function addressForm(box, forBundled = false) {
  const address = h("input", { type: "url", required: true, placeholder: "https://…/pack.toml" });
  const look = () => showPreview(box, { address: address.value, for_bundled: forBundled });
  return form(look, labelled("Address of the pack", address), h("button", {}, "Preview"));
}

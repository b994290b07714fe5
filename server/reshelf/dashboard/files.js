// Downloading and uploading files.

import { button, h } from "/shared/dom.js";
import { download } from "./api.js";
import { action, attempt } from "./feedback.js";

/** @typedef {(file: File) => Promise<unknown>} Importer */

/** @type {WeakMap<Element, Importer>} by their file inputs */
const importers = new WeakMap();

/**
 * @param {string} name
 * @param {Blob} contents
 */
export function saveFile(name, contents) {
  const href = URL.createObjectURL(contents);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} text
 * @param {string} path of the service's export
 * @param {string} name of the file
 */
export function exportButton(text, path, name) {
  return action(text, async () => saveFile(name, await download(path)));
}

/**
 * @param {string} text
 * @param {Importer} take
 * @param {Partial<HTMLButtonElement>} [properties]
 */
export function importButton(text, take, properties) {
  const input = h("input", { type: "file", hidden: true });
  importers.set(input, take);
  const visible = button(text, () => input.click(), properties);
  input.onchange = async () => {
    const [file] = input.files ?? [];
    input.value = ""; // so that the same file can be chosen again
    visible.ariaBusy = "true";
    if (file) await attempt(() => take(file));
    visible.ariaBusy = null;
  };
  return h("span", {}, visible, input);
}

/**
 * What a view's own import button does, if it has one.
 * @param {Element} view
 */
export function importerIn(view) {
  return importers.get(view.querySelector("input[type=file]") ?? view);
}

/**
 * Takes files dropped anywhere in the window.
 * @param {(files: File[]) => unknown} take
 */
export function watchDrops(take) {
  /** @type {(state: boolean, then?: (files: File[]) => unknown) => (event: DragEvent) => void} */
  const dragging = (state, then) => (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", state);
    then?.([...event.dataTransfer.files]);
  };
  addEventListener("dragover", dragging(true));
  addEventListener("dragleave", dragging(false));
  addEventListener("drop", dragging(false, take));
}

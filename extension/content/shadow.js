import { h } from "../shared/dom.js";
import { pageStyle } from "./marks.js";
import { HOST_TAG } from "./page.js";

const SHEETS = ["shelf", "cards", "panel", "feeds", "../shared/catalogue"];
const sheets = SHEETS.map(async (name) =>
  (await fetch(chrome.runtime.getURL(`content/${name}.css`))).text(),
);
const styles = (await Promise.all(sheets)).join("\n");

/**
 * An element with a shadow root, isolated from the site's styles and keyboard shortcuts.
 * @param {ShadowRootMode} mode
 * @param {Node[]} children
 */
export function shadowHost(mode, ...children) {
  const host = document.createElement(HOST_TAG);
  const root = host.attachShadow({ mode });
  root.append(pageStyle(styles), ...children);
  for (const type of ["keydown", "keypress", "keyup"]) {
    root.addEventListener(type, (event) => {
      if (event.target instanceof Element && !event.target.matches("a")) event.stopPropagation();
    });
  }
  return host;
}

/**
 * Text that the site's scripts cannot read, for anything that reveals the reader's rules or labels.
 * @param {string} text
 */
export function privateText(text) {
  const span = h("span");
  span.attachShadow({ mode: "closed" }).append(text);
  return span;
}

import { h } from "../shared/dom.js";
import { HOST_TAG } from "./page.js";

const sheets = ["shelf.css", "cards.css", "panel.css"].map(async (name) =>
  (await fetch(chrome.runtime.getURL(`content/${name}`))).text(),
);
const styles = (await Promise.all(sheets)).join("\n");

/**
 * Firefox exempts our styles from the page's content policy only if they are set this way.
 * @param {string} textContent
 */
export function styleSheet(textContent) {
  return h("style", { textContent });
}

/**
 * An element of ours, whose inside the site's styles and keyboard shortcuts do not reach.
 * @param {ShadowRootMode} mode
 * @param {Node[]} children
 */
export function sealed(mode, ...children) {
  const host = document.createElement(HOST_TAG);
  const root = host.attachShadow({ mode });
  root.append(styleSheet(styles), ...children);
  for (const type of ["keydown", "keypress", "keyup"]) {
    root.addEventListener(type, (event) => {
      if (event.target instanceof Element && !event.target.matches("a")) event.stopPropagation();
    });
  }
  return host;
}

/**
 * Text that the reader can see and the site's scripts cannot: it tells of their rules or labels.
 * @param {string} text
 */
export function confided(text) {
  const span = h("span");
  span.attachShadow({ mode: "closed" }).append(text);
  return span;
}

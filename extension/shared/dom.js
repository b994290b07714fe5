/** @typedef {Node | string | null | undefined | false} Child */

/**
 * An element. Children that are strings stay text, and those that are false or null are dropped.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  return children.length ? fill(element, ...children) : element;
}

/**
 * @template {ParentNode} Parent
 * @param {Parent} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
  return parent;
}

/**
 * Makes a builder of elements that differ only in their children.
 * @param {"div" | "p"} tag
 * @param {string} [className]
 */
export function boxes(tag, className) {
  const properties = className ? { className } : {};
  return (/** @type {Child[]} */ ...children) => h(tag, properties, ...children);
}

export const div = boxes("div");
export const row = boxes("div", "row");
export const stack = boxes("div", "stack");
export const paragraph = boxes("p");
export const quiet = boxes("p", "quiet");

/** @param {string} text */
export function command(text) {
  return h("code", {}, text);
}

/**
 * @param {Child[]} items
 * @param {string} [className]
 */
export function bullets(items, className = "") {
  return h("ul", { className }, ...items.map((item) => h("li", {}, item)));
}

/**
 * @param {string} summary
 * @param {Child[]} children
 */
export function disclosure(summary, ...children) {
  return h("details", {}, h("summary", {}, summary), ...children);
}

/**
 * A link that opens in a new tab.
 * @param {string} href
 * @param {string} text
 */
export function externalLink(href, text) {
  return h("a", { href, target: "_blank", rel: "noreferrer" }, text);
}

/**
 * The values that an input suggests. The caller adds the list to the page.
 * @param {HTMLInputElement} input
 * @param {string[]} values
 */
export function suggestionsFor(input, values = []) {
  const id = `suggestions-${crypto.randomUUID()}`;
  input.setAttribute("list", id);
  return h("datalist", { id }, ...values.map((value) => new Option(value)));
}

/**
 * A form that calls `submit` instead of navigating.
 * @param {string} className
 * @param {() => unknown} submit
 * @param {Child[]} children
 */
export function submitForm(className, submit, ...children) {
  const element = h("form", { className }, ...children);
  element.onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return element;
}

/**
 * A button that ignores clicks made by a page's scripts.
 * @param {string} text
 * @param {(event: MouseEvent) => unknown} action
 * @param {Partial<HTMLButtonElement>} [properties]
 */
export function button(text, action, properties = {}) {
  const element = h("button", { type: "button", ...properties }, text);
  element.addEventListener("click", (event) => event.isTrusted && action(event));
  return element;
}

/**
 * The address if it is http or https, else null.
 * @param {string | null} address
 */
export function webAddress(address) {
  const url = URL.parse(address ?? "");
  return url && /^https?:$/.test(url.protocol) ? url.href : null;
}

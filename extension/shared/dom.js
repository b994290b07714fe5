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

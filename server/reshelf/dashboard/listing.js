import { fill, h } from "/shared/dom.js";
import { action } from "./feedback.js";
import { empty, table } from "./layout.js";

/** @import { Child } from "/shared/dom.js" */

const PAGE_LENGTH = 25;

/**
 * A table that loads its records a page at a time.
 * @template Record
 * @param {object} options
 * @param {string[]} options.columns
 * @param {(page: {limit: number, offset: number}) => Promise<Record[]>} options.load
 * @param {(record: Record) => Child[]} options.cells
 * @param {() => string} options.nothing what to say when there is no record
 */
export function listing({ columns, load, cells, nothing }) {
  const element = h("div", { className: "stack", tabIndex: -1 });
  let offset = 0;
  let latest = 0;

  /** @returns {Promise<void>} */
  async function show(from = offset) {
    const turn = ++latest;
    const records = await load({ limit: PAGE_LENGTH + 1, offset: from });
    if (turn !== latest) return;
    if (!records.length && from) return show(from - PAGE_LENGTH);
    offset = from;
    const more = records.length > PAGE_LENGTH;
    const shown = records.slice(0, PAGE_LENGTH);
    const controls = () => [...element.querySelectorAll("button, select")];
    const focused = controls().findIndex((control) => control === document.activeElement);
    fill(
      element,
      shown.length ? table(columns, shown.map(cells)) : empty(nothing()),
      (more || offset > 0) &&
        h(
          "div",
          { className: "row end" },
          h("span", { className: "quiet" }, `${offset + 1} to ${offset + shown.length}`),
          action("Previous", () => show(offset - PAGE_LENGTH), { disabled: !offset }),
          action("Next", () => show(offset + PAGE_LENGTH), { disabled: !more }),
        ),
    );
    if (focused < 0) return;
    const same = controls()[focused];
    (same instanceof HTMLElement && same.matches(":enabled") ? same : element).focus();
  }

  return { element, show };
}

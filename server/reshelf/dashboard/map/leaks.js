import { h, quiet } from "/shared/dom.js";
import { capital, nameOf } from "/shared/words.js";
import { bar } from "../chart.js";
import { counted, percent } from "../format.js";
import { caption } from "../layout.js";

/** @import { Leak } from "reshelf-api" */

/** @param {Leak[]} leaks */
export function leakReport(leaks) {
  if (!leaks.length) return [quiet("Too few items are known to tell.")];
  const rows = leaks.map(({ attribute, metric, score, chance, items }) => {
    const gain = Math.max(0, (score - chance) / (1 - chance));
    const figures = `${capital(metric)} ${score.toFixed(2)}, by chance ${chance.toFixed(2)}; ${counted(items, "item")}`;
    return h(
      "li",
      {},
      h("h3", {}, capital(nameOf(attribute))),
      bar(gain, percent(gain)),
      caption(figures),
    );
  });
  return [
    quiet(
      "How well each fact can be guessed from an item's position alone: 0% is chance, 100% is always right.",
    ),
    h("ul", { className: "leaks" }, ...rows),
  ];
}

import { h, quiet } from "/shared/dom.js";
import { capital, nameOf } from "/shared/words.js";
import { bar } from "../chart.js";
import { counted, percent } from "../format.js";
import { caption } from "../layout.js";

/** @import { Leak } from "reshelf-api" */

/** @param {number} gain from 0, for blind guessing, to 1 */
function verdict(gain) {
  if (gain >= 0.6) return "Mostly given away";
  if (gain >= 0.25) return "Partly given away";
  return "Hardly given away";
}

/** @param {Leak[]} leaks */
export function leakReport(leaks) {
  if (!leaks.length) return [quiet("Too few items are known to tell.")];
  const rows = leaks.map(({ attribute, score, chance, items }) => {
    const gain = Math.max(0, (score - chance) / (1 - chance));
    const figures = `${verdict(gain)} (${counted(items, "item")})`;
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
      "How well each attribute can be guessed from an item's neighbours on the map. 0% is no better than guessing blind, and 100% is always right.",
    ),
    h("ul", { className: "leaks" }, ...rows),
  ];
}

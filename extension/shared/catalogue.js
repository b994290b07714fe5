// The offer of a catalogue: its terms, one button, and then its progress.

import { bullets, button, externalLink, fill, h, paragraph, quiet } from "./dom.js";
import { messageOf } from "./errors.js";
import { poll } from "./poll.js";

/** @import { CatalogueInfo as Catalogue } from "reshelf-api" */

const PROGRESS_MS = 1000;

/** @param {string} term a sentence, which may end with an address */
function termOf(term) {
  const [text, href] = term.split(/ (?=https:)/);
  return h("span", {}, `${text} `, href && externalLink(href, "Full terms"));
}

/** @param {Catalogue} catalogue */
function progressOf({ step, done, total }) {
  const bar = h("progress", { ariaLabel: "Progress of this step" });
  if (total) bar.value = done / total;
  const size = total ? `, ${Math.round(done / 1e6)} of ${Math.ceil(total / 1e6)} MB` : "";
  return [bar, quiet(`${step ?? "Starting"}${size}. It goes on if you close this.`)];
}

/**
 * @param {Catalogue} first
 * @param {object} service
 * @param {() => Promise<Catalogue>} service.read
 * @param {() => Promise<Catalogue>} service.add
 * @param {() => unknown} service.changed called when it gains items, and when it stops growing
 */
export function catalogueOffer(first, { read, add, changed }) {
  const box = h("div", { className: "catalogue" });
  const problem = h("p", { role: "alert" });

  /** @param {Catalogue} catalogue */
  function draw(catalogue) {
    const { name, state, items, summary, terms, error } = catalogue;
    const start = (/** @type {string} */ text) =>
      button(text, () => add().then(follow, fail), { className: "primary" });
    const inUse =
      items > 0 &&
      paragraph(`The ${name} catalogue is in use, with ${items.toLocaleString()} titles.`);
    const contents = {
      absent: () => [
        paragraph(summary),
        bullets(terms.map(termOf), "quiet"),
        start(`Get the ${name} catalogue`),
      ],
      growing: () => [inUse, ...progressOf(catalogue)],
      stopped: () => [inUse, paragraph(error ?? "It was interrupted."), start("Download the rest")],
      ready: () => [inUse],
    };
    problem.textContent = "";
    fill(box, ...contents[state](), problem);
  }

  /** @param {unknown} error */
  function fail(error) {
    problem.textContent = messageOf(error);
  }

  /** @param {Catalogue} from */
  async function follow(from) {
    let last = from;
    const readOrKeep = () => read().catch(() => last);
    for await (const now of poll(readOrKeep, { everyMs: PROGRESS_MS, first: from })) {
      if (now !== from && !box.isConnected) return;
      draw(now);
      if (now.items !== last.items || now.state !== last.state) changed();
      if (now.state !== "growing") return;
      last = now;
    }
  }

  follow(first);
  return box;
}

// Requests to pair, shown above whichever view is open.

import { h } from "/shared/dom.js";
import { action, tell } from "./feedback.js";
import { row } from "./layout.js";
import { here, refresh } from "./route.js";
import { get, isSignedIn, remove, send } from "./api.js";

/** @typedef {{id: string, code: string, name: string, origin: string | null}} Pairing */

const POLL_MILLISECONDS = 1500;

/** @param {Pairing} pairing */
function banner({ id, code, name, origin }) {
  const approve = async () => {
    await send("POST", `/v1/pairings/${id}/approve`);
    element.remove();
    tell(`Approved. “${name}” can now use Reshelf.`);
    if (here().view === "settings") setTimeout(refresh, POLL_MILLISECONDS);
  };
  const deny = async () => {
    await remove(`/v1/pairings/${id}`);
    element.remove();
  };
  const asker = origin ? "A browser extension" : "A program on this computer";
  const element = h(
    "div",
    { id: `pairing-${id}` },
    h(
      "div",
      {},
      h("h2", {}, `${asker}, “`, h("bdi", {}, name), "”, asks to pair"),
      h(
        "p",
        {},
        "It could read your history and change your rules. Approve only if it shows this code.",
      ),
    ),
    h("span", { className: "code" }, code),
    row(action("Approve", approve, { className: "primary" }), action("Deny", deny)),
  );
  return element;
}

/** @param {HTMLElement} box */
export function watchPairings(box) {
  async function check() {
    if (document.hidden) return;
    // Views say so when the service is away; a banner has nothing to add.
    /** @type {Pairing[]} */
    const waiting = isSignedIn() ? await get("/v1/pairings").catch(() => []) : [];
    const ids = waiting.map(({ id }) => `pairing-${id}`);
    for (const shown of [...box.children]) if (!ids.includes(shown.id)) shown.remove();
    box.append(...waiting.filter((_, at) => !document.getElementById(ids[at])).map(banner));
  }
  check();
  setInterval(check, POLL_MILLISECONDS);
  document.addEventListener("visibilitychange", check);
}

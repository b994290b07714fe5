// Requests to pair, shown above whichever view is open.

import { div, h, paragraph, row } from "/shared/dom.js";
import { poll } from "/shared/poll.js";
import { get, isSignedIn, remove, send } from "./api.js";
import { action, showToast } from "./feedback.js";
import { currentRoute, refresh } from "./route.js";

/** @import { Pairing } from "reshelf-api" */

const POLL_MS = 1500;

/** @param {Pairing} pairing */
function banner({ id, code, name, origin }) {
  const approve = async () => {
    await send("POST", `/v1/pairings/${id}/approve`);
    element.remove();
    showToast(`Approved. “${name}” can now use Reshelf.`);
    if (currentRoute().view === "settings") setTimeout(refresh, POLL_MS);
  };
  const deny = async () => {
    await remove(`/v1/pairings/${id}`);
    element.remove();
  };
  const asker = origin ? "A browser extension" : "A program on this computer";
  const element = h(
    "div",
    { id: `pairing-${id}` },
    div(
      h("h2", {}, `${asker}, “`, h("bdi", {}, name), "”, asks to pair"),
      paragraph(
        "It could read your history and change your rules. Approve only if it shows this code.",
      ),
    ),
    h("span", { className: "code" }, code),
    row(action("Approve", approve, { className: "primary" }), action("Deny", deny)),
  );
  return element;
}

/** @param {HTMLElement} box */
export async function watchPairings(box) {
  async function check() {
    if (document.hidden) return;
    // Errors are ignored here because the open view already reports them.
    return isSignedIn() ? await get("/v1/pairings").catch(() => []) : [];
  }
  /** @param {Pairing[] | undefined} waiting */
  function draw(waiting) {
    if (!waiting) return;
    const ids = waiting.map(({ id }) => `pairing-${id}`);
    for (const shown of [...box.children]) if (!ids.includes(shown.id)) shown.remove();
    box.append(...waiting.filter((_, at) => !document.getElementById(ids[at])).map(banner));
  }
  document.addEventListener("visibilitychange", () => check().then(draw));
  for await (const waiting of poll(check, { everyMs: POLL_MS })) draw(waiting);
}

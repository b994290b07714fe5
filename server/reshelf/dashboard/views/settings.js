import { withQuery } from "/shared/client.js";
import { bullets, command, fill, h, paragraph, quiet, row, stack } from "/shared/dom.js";
import { capital } from "/shared/words.js";
import { remove, send } from "../api.js";
import { action, confirmed, removeButton, showToast } from "../feedback.js";
import { exportButton, importButton } from "../files.js";
import { moment } from "../format.js";
import { heading, liveStack, note, panel, table, withAside } from "../layout.js";
import { scraperUpdatesPanel } from "../packs/scraper-updates.js";
import { refresh, viewLink } from "../route.js";
import { connections, extensionSteps } from "./extension.js";

/** @import { Client, Restored } from "reshelf-api" */
/** @import { View } from "../route.js" */

/** @param {Client} client */
function cells({ id, name, created_at: since, current }) {
  const revoke = async () => {
    const cost = current
      ? "That is this browser. It is signed out."
      : "It can no longer use Reshelf until you approve it again.";
    if (!(await confirmed(`Disconnect “${name}”?`, cost, "Disconnect"))) return;
    await remove(`/v1/clients/${id}`);
    showToast("Disconnected.");
    refresh();
  };
  return [
    current ? `${name} (this one)` : name,
    moment(since),
    removeButton("Disconnect", `${name}, connected ${moment(since)}`, revoke),
  ];
}

/**
 * @param {File} file
 * @param {HTMLElement} box for the report
 */
async function restore(file, box, python = false) {
  const [question, effect] = python
    ? ["Install its Python scrapers?", "They can do anything that you can. Trust the file first."]
    : [`Restore ${file.name}?`, "What it has is added. Where you now differ from it, yours stays."];
  if (!(await confirmed(question, effect, python ? "Install" : "Restore"))) return;
  /** @type {Required<Restored>} */
  const restored = await send("POST", withQuery("/v1/restore", { python }), file);
  fill(
    box,
    note("good", `Restored ${file.name}.`),
    bullets(restored.report),
    restored.python_left_out.length > 0 &&
      row(action("Install its Python scrapers…", () => restore(file, box, true))),
  );
}

/** @type {View} */
export async function settingsView() {
  const { clients, browsers, hasExtension } = await connections();
  const today = new Date().toLocaleDateString("sv"); // Swedish dates are year-month-day
  const report = liveStack();
  return [
    heading("Settings", "Who may use Reshelf, and a copy of all that you made."),
    withAside(
      stack(
        panel(
          "Connected",
          table(["Name", "Since", "Actions"], clients.toReversed().map(cells)),
          browsers.length > 0 &&
            quiet(
              `The extension in ${browsers.map(capital).join(" and ")} is connected too. `,
              command("reshelf setup --remove"),
              " disconnects it.",
            ),
        ),
        panel(
          "Backup",
          quiet("One file with your history, rules, labels, packs, scrapers and rating models."),
          row(
            exportButton("Download a backup", "/v1/backup", `reshelf-backup-${today}.json`),
            importButton("Restore…", (file) => restore(file, report)),
          ),
          report,
        ),
        await scraperUpdatesPanel(),
      ),
      stack(
        !hasExtension && extensionSteps(),
        panel(
          "For programs",
          quiet(
            command("reshelf token"),
            " prints the token for the ",
            h("a", { href: "/docs" }, "REST API"),
            ".",
          ),
        ),
      ),
    ),
  ];
}

/** @type {View} */
export async function pairView() {
  return [
    h(
      "section",
      { className: "panel narrow" },
      h("h1", {}, "Pair the extension"),
      paragraph(
        "Its request shows at the top of this page. Check that the two codes match, and approve it. Then you can close this tab.",
      ),
      quiet(
        "No request? Press Pair in the extension. ",
        viewLink("Settings", "settings"),
        " lists all that is connected.",
      ),
    ),
  ];
}

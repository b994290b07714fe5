import { h, paragraph, quiet, row, stack } from "/shared/dom.js";
import { get, remove, send } from "../api.js";
import { action, confirmed, showToast } from "../feedback.js";
import { exportButton, importButton } from "../files.js";
import { counted, moment } from "../format.js";
import { command, heading, panel, table, withAside } from "../layout.js";
import { refresh, viewLink } from "../route.js";
import { DASHBOARD_CLIENT, extensionSteps } from "./extension.js";

/** @import { Client } from "reshelf-api" */
/** @import { View } from "../route.js" */

/** @param {Client} client */
function cells({ id, name, created_at: since }) {
  const revoke = async () => {
    const cost =
      name === DASHBOARD_CLIENT
        ? "The browser that signed in then is signed out, even if it is this one."
        : "It can no longer use Reshelf until you approve it again.";
    if (!(await confirmed(`Disconnect “${name}”?`, cost, "Disconnect"))) return;
    await remove(`/v1/clients/${id}`);
    showToast("Disconnected.");
    refresh();
  };
  const ariaLabel = `Disconnect ${name}, connected ${moment(since)}`;
  return [
    name,
    moment(since),
    action("Disconnect", revoke, { className: "link danger", ariaLabel }),
  ];
}

/** @param {File} file */
async function restore(file) {
  const effect =
    "Its history and labels are added to yours. Its rules replace yours for the same sites.";
  if (!(await confirmed(`Restore ${file.name}?`, effect, "Restore"))) return;
  const { history, labels, rules } = await send("POST", "/v1/restore", file);
  const entries = counted(history, "history entry", "history entries");
  showToast(
    `Restored ${entries}, ${counted(labels, "label")} and the rules of ${counted(rules, "site")}.`,
  );
}

/** @type {View} */
export async function settingsView() {
  /** @type {Client[]} */
  const clients = await get("/v1/clients");
  const today = new Date().toISOString().slice(0, 10);
  return [
    heading("Settings", "Who may use Reshelf, and a copy of all that you made."),
    withAside(
      stack(
        panel("Connected", table(["Name", "Since", "Actions"], clients.toReversed().map(cells))),
        panel(
          "Backup",
          quiet("One file with your history, rules and labels."),
          row(
            exportButton("Download a backup", "/v1/backup", `reshelf-backup-${today}.json`),
            importButton("Restore…", restore),
          ),
        ),
      ),
      stack(
        extensionSteps(),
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

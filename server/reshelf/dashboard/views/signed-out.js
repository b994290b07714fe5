import { command, h, paragraph, quiet } from "/shared/dom.js";
import { failure } from "../feedback.js";
import { currentRoute } from "../route.js";

/** @param {unknown} refused why the address's code did not work, if it had one */
export function signedOut(refused) {
  return h(
    "section",
    { className: "panel narrow" },
    h("h1", {}, "Sign in from your terminal"),
    Boolean(refused) && failure(refused),
    paragraph("Run ", command("reshelf dashboard"), " and this page opens, signed in."),
    currentRoute().view === "pair" &&
      paragraph(
        "The extension's request will be waiting at the top. Or approve it there and then, with ",
        command("reshelf pair"),
        ".",
      ),
    quiet(
      "Reshelf holds your history, so it opens only to a link that it printed for you. Each link works once, and this browser then stays signed in.",
    ),
  );
}

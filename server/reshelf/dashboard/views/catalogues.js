import { catalogueOffer } from "/shared/catalogue.js";
import { withQuery } from "/shared/client.js";
import { externalLink, h, quiet, row, stack } from "/shared/dom.js";
import { get, remove, send } from "../api.js";
import { action, confirmed, removeButton, showToast } from "../feedback.js";
import { importButton } from "../files.js";
import { counted } from "../format.js";
import { form, heading, labelled, panel, table, withAside } from "../layout.js";
import { refresh } from "../route.js";

/** @import { CatalogueInfo as Catalogue, Listed, PosterSetting } from "reshelf-api" */
/** @import { View } from "../route.js" */

/** @param {Catalogue} catalogue */
function removeCatalogue({ name }) {
  const work = async () => {
    if (!(await confirmed(`Remove “${name}”?`, "Your lists lose its items.", "Remove"))) return;
    await remove(`/v1/catalogues/${name}`);
    showToast("Removed.");
    refresh();
  };
  return removeButton("Remove", name, work);
}

/** @param {Catalogue} films */
function filmsPanel(films) {
  const add = () => send("POST", `/v1/catalogues/${films.name}`);
  const read = async () => (await get("/v1/catalogues"))[0];
  const addAndRedraw = () => add().finally(refresh);
  return panel(
    "Films",
    quiet(
      `Adds titles on ${films.sites.join(" and ")}.`,
      films.lends_to.length > 0 && ` Lends attributes on ${films.lends_to.join(" and ")}.`,
    ),
    catalogueOffer(films, { read, add: addAndRedraw, changed: refresh }),
    films.state !== "absent" &&
      row(
        films.state === "ready" && action("Download a newer one", addAndRedraw),
        removeCatalogue(films),
      ),
  );
}

/**
 * @param {Catalogue[]} tables
 * @param {Listed[]} scrapers
 */
function tablesPanel(tables, scrapers) {
  const hosts = scrapers.flatMap(({ hosts }) => hosts.slice(0, 1)).filter((one) => one[0] !== "*");
  const choices = hosts.map((host) => new Option(host));
  const site = h("select", {}, new Option("Detect from its addresses", ""), ...choices);
  const take = async (/** @type {File} */ file) => {
    const letters = file.name
      .toLowerCase()
      .replace(/\.\w+$/, "")
      .match(/[a-z0-9]+/g) ?? ["table"];
    const name = `my-${letters.join("-")}`.slice(0, 40);
    const isTaken = tables.some((other) => other.name === name);
    if (isTaken && !(await confirmed(`Replace “${name}”?`, "The earlier table goes.", "Replace")))
      return;
    const added = await send(
      "PUT",
      withQuery(`/v1/catalogues/${name}`, { site: site.value }),
      file,
    );
    showToast(`Added ${counted(added.items, "item")} for ${added.sites[0]}.`);
    refresh();
  };
  const cells = (/** @type {Catalogue} */ one) => [
    one.name,
    one.sites.join(", "),
    one.items.toLocaleString(),
    removeCatalogue(one),
  ];
  return panel(
    "Your own tables",
    quiet("For any site: a CSV file with the columns id or url, title, and any attributes."),
    tables.length > 0 && table(["Name", "Site", "Items", "Actions"], tables.map(cells)),
    row(labelled("For the site", site), importButton("Add a table…", take)),
  );
}

/** @param {PosterSetting} setting */
function postersPanel({ enabled, notice }) {
  const key = h("input", { type: "password", required: true, autocomplete: "off" });
  const save = () => send("PUT", "/v1/posters/key", { key: key.value }).then(refresh);
  return panel(
    "Posters",
    quiet(
      "A film gets its poster once you have met it on the site, or from ",
      externalLink("https://www.themoviedb.org/settings/api", "TMDB"),
      ` with your own key. ${notice}`,
    ),
    enabled
      ? row(
          "Posters from TMDB are on.",
          action("Delete the key", () => remove("/v1/posters/key").then(refresh)),
        )
      : form(save, labelled("TMDB key", key), h("button", {}, "Use it")),
  );
}

/** @type {View} */
export async function cataloguesView() {
  const paths = ["/v1/catalogues", "/v1/scrapers", "/v1/posters/key"];
  const [[films, ...tables], scrapers, posters] = await Promise.all(paths.map((path) => get(path)));
  return [
    heading("Catalogues", "Items on your disk, which meet your rules with no fetch."),
    withAside(
      stack(filmsPanel(films), tablesPanel(tables, scrapers)),
      stack(postersPanel(posters)),
    ),
  ];
}

// A map of a site's items, laid out from its related lists alone.

import { find } from "/shared/attributes.js";
import { button, command, fill, h, quiet, row, stack } from "/shared/dom.js";
import { codeOf } from "/shared/errors.js";
import { get } from "../api.js";
import { failure } from "../feedback.js";
import { counted } from "../format.js";
import { itemList, itemRow } from "../items.js";
import { empty, form, heading, liveStack, panel, withAside } from "../layout.js";
import { colouring } from "../map/colours.js";
import { leakReport } from "../map/leaks.js";
import { withPanZoom } from "../map/pan-zoom.js";
import { Plot } from "../map/plot.js";
import { attributePicker, chartable, noSiteYet, oneSite } from "../pickers.js";
import { replaceRoute } from "../route.js";

/** @import { Map as SiteMap, Point } from "reshelf-api" */
/** @import { Site } from "/shared/types.js" */
/** @import { Group } from "../map/colours.js" */
/** @import { View } from "../route.js" */

const LEAD =
  "Items that the site lists together lie together. Nothing but its lists went into this.";
const PAGES_OF_A_LARGE_SITE = 4000;

/**
 * A legend button for each group, which shows the whole group in its colour.
 * @param {Group[]} groups
 * @param {Point[]} points
 * @param {string[]} colours
 * @param {Plot} plot
 */
function legendKeys(groups, points, colours, plot) {
  /** @type {Group} */
  const seen = { name: "In your history", colour: "", has: (point) => point.seen };
  const keys = [...groups, seen].map(({ name, colour, has }) => {
    const members = new Set(points.filter(has));
    const press = () => {
      plot.highlighted = plot.highlighted === members ? null : members;
      plot.colours = points.map((point, at) =>
        colour && plot.highlighted?.has(point) ? colour : colours[at],
      );
      for (const other of keys) other.ariaPressed = String(other === key && !!plot.highlighted);
      plot.redraw();
    };
    const className = colour ? "key" : "key seen";
    const drawn = colour ? colours.filter((each) => each === colour).length : members.size;
    const counts = [...new Set([drawn, members.size])].map((count) => count.toLocaleString());
    const key = button(`${name} (${counts.join(" of ")})`, press, {
      className,
      ariaPressed: "false",
    });
    key.style.setProperty("--colour", colour);
    return key;
  });
  return keys;
}

/** @param {SiteMap} map */
function partsInWords({ parts }) {
  if (parts.length < 2) return null;
  const largest = counted(parts[0].size, "item");
  return quiet(
    `No list joins the ${parts.length} outlined parts, so distances between them mean nothing. The largest has ${largest}.`,
  );
}

/**
 * Search by title, and details of the selected item. It also gives keyboard access to the map.
 * @param {string} site
 * @param {Point[]} points
 * @param {Plot} plot
 * @param {(words: string) => Promise<string[]>} idsMatching
 */
function finder(site, points, plot, idsMatching) {
  const found = liveStack();
  const rowOf = (/** @type {Point} */ point) =>
    itemRow(
      { ...point, site, image: null },
      { remark: point.seen && h("p", { className: "why" }, "In your history") },
    );

  /** @param {Point | undefined} point */
  function choose(point) {
    plot.chosen = point;
    plot.redraw();
    if (!point)
      return void fill(found, quiet("Or click a point. Drag to move, and scroll to zoom."));
    const distance = (/** @type {Point} */ { x, y }) => Math.hypot(x - point.x, y - point.y);
    const nearest = points
      .filter((other) => other !== point && other.part === point.part)
      .sort((a, b) => distance(a) - distance(b))
      .slice(0, 3);
    fill(
      found,
      itemList([rowOf(point)]),
      h("h3", {}, "Nearest to it"),
      itemList(nearest.map(rowOf)),
    );
  }

  const words = h("input", {
    type: "search",
    className: "grow",
    ariaLabel: "Title to find",
    placeholder: "Title",
    required: true,
  });
  const search = async () => {
    const ids = new Set(await idsMatching(words.value));
    const matches = points.filter(({ id }) => ids.has(id));
    const next = matches.at(
      (matches.findIndex((point) => point === plot.chosen) + 1) % matches.length,
    );
    choose(next);
    if (next) plot.centreOn(next);
    else fill(found, quiet("No title on the map has those words."));
  };
  choose(undefined);
  return {
    choose,
    element: panel("Find an item", form(search, words, h("button", {}, "Find")), found),
  };
}

/**
 * The whole map or, past the service's limit, that of the newest pages.
 * @param {string} path
 * @returns {Promise<{map: SiteMap, latest?: number}>}
 */
async function fetchMap(path) {
  try {
    return { map: await get(path) };
  } catch (error) {
    if (codeOf(error) !== "too_large") throw error;
    return {
      map: await get(path, { latest: PAGES_OF_A_LARGE_SITE }),
      latest: PAGES_OF_A_LARGE_SITE,
    };
  }
}

/**
 * @param {Site} site
 * @param {string | undefined} attribute
 * @param {HTMLElement} controls
 * @param {AbortSignal} signal
 */
async function drawnMap(site, attribute, controls, signal) {
  const path = `/v1/map/${encodeURIComponent(site.site)}`;
  const { map, latest } = await fetchMap(path);
  const { points } = map;
  if (!points.length) return empty("None of this site's pages is cached yet.");
  const plot = new Plot(points);
  plot.canvas.role = "application";
  plot.canvas.ariaLabel = `Map of ${counted(points.length, "item")}. Arrow keys move it; plus and minus zoom.`;
  const legend = h("div", { className: "legend", role: "group", ariaLabel: "Colours" });
  const overlap = quiet(
    "An item with several values takes the colour of its rarest. “3 of 200” means that 200 items have the value, and 3 have its colour.",
  );
  const attributes = chartable(site);

  /** @param {string} name */
  function colourBy(name) {
    const { groups, colours } = colouring(points, find(attributes, name));
    Object.assign(plot, { colours, highlighted: null }).redraw();
    fill(legend, ...legendKeys(groups, points, colours, plot));
    overlap.hidden = !points.some((point) => groups.filter(({ has }) => has(point)).length > 1);
  }
  // A list, such as genres, makes a poor first view, as a point can have only one colour.
  const single = attributes.find(({ kind }) => kind !== "list");
  const first = attribute ?? (single ?? attributes.at(0))?.name;
  colourBy(first ?? "");
  const change = (/** @type {string} */ name) => {
    replaceRoute("map", { site: site.site, attribute: name });
    colourBy(name);
  };
  if (first) controls.append(attributePicker("Colour by", attributes, first, change));

  const leaks = stack(quiet("Working it out…"));
  get(`${path}/leaks`, { latest }).then(
    (report) => fill(leaks, ...leakReport(report)),
    (error) => fill(leaks, failure(error)),
  );
  const { choose, element } = finder(site.site, points, plot, (q) =>
    get(`${path}/find`, { q, latest }),
  );
  return withAside(
    panel(
      counted(points.length, "item") + (latest ? ` on the newest ${counted(latest, "page")}` : ""),
      withPanZoom(plot, choose, signal),
      legend,
      overlap,
      partsInWords(map),
      quiet(
        "Press a colour to single it out. The map grows as you browse, or with ",
        command("reshelf crawl URL --budget 500"),
        ".",
      ),
    ),
    stack(element, panel("What the lists give away", leaks)),
  );
}

/** @type {View} */
export async function mapView(route, signal) {
  const { site, picker } = await oneSite(route);
  if (!site) return [heading("Map", LEAD), noSiteYet()];
  const controls = row(picker);
  const body = stack(empty("Placing the items… Thousands of pages take some seconds."));
  drawnMap(site, route.query.attribute, controls, signal)
    .catch(failure)
    .then((drawn) => fill(body, drawn));
  return [heading("Map", LEAD, controls), body];
}

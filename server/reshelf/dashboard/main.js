// Signs in, and draws the view that the address names.

import { fill } from "/shared/dom.js";
import { isSignedIn, signIn } from "./api.js";
import { failure } from "./feedback.js";
import { importerIn, watchDrops } from "./files.js";
import { importExports } from "./imports.js";
import { heading } from "./layout.js";
import { watchPairings } from "./pairings.js";
import { currentRoute, go, refresh, replaceRoute, viewLink } from "./route.js";
import { cacheView } from "./views/cache.js";
import { cataloguesView } from "./views/catalogues.js";
import { compareView } from "./views/compare.js";
import { exposureView } from "./views/exposure.js";
import { historyView } from "./views/history.js";
import { labelsView } from "./views/labels.js";
import { mapView } from "./views/map.js";
import { packsView } from "./views/packs.js";
import { rulesView } from "./views/rules.js";
import { pairView, settingsView } from "./views/settings.js";
import { signedOut } from "./views/signed-out.js";
import { sitesView } from "./views/sites.js";

/** @import { View } from "./route.js" */

/** @type {{name: string, title: string, draw: View, unlisted?: boolean}[]} */
const VIEWS = [
  { name: "compare", title: "Compare", draw: compareView },
  { name: "rules", title: "Rules", draw: rulesView },
  { name: "labels", title: "Labels", draw: labelsView },
  { name: "history", title: "History", draw: historyView },
  { name: "exposure", title: "Exposure", draw: exposureView },
  { name: "map", title: "Map", draw: mapView },
  { name: "sites", title: "Sites", draw: sitesView },
  { name: "catalogues", title: "Catalogues", draw: cataloguesView },
  { name: "packs", title: "Packs", draw: packsView },
  { name: "cache", title: "Cache", draw: cacheView },
  { name: "settings", title: "Settings", draw: settingsView },
  { name: "pair", title: "Pair", draw: pairView, unlisted: true },
];

const [nav, main, pairings] = ["views", "view", "pairings"].map(
  (id) => /** @type {HTMLElement} */ (document.getElementById(id)),
);
let leaving = new AbortController();
/** @type {string | undefined} */
let drawn;

/**
 * Takes a one-time code out of the address, and trades it for a token.
 * @returns {Promise<unknown>} why that failed, if it did
 */
async function redeemCode() {
  const {
    view,
    query: { code, ...query },
  } = currentRoute();
  if (!code) return null;
  try {
    await signIn(code);
    replaceRoute(view, query);
  } catch (error) {
    replaceRoute(view, query, false);
    return error;
  }
}

/** @param {string} current */
function drawNav(current) {
  const links = VIEWS.filter(({ unlisted }) => !unlisted).map(({ name, title }) =>
    viewLink(title, name, {}, { ariaCurrent: name === current ? "page" : null }),
  );
  fill(nav, ...links);
}

async function draw() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const refused = await redeemCode();
  nav.hidden = !isSignedIn();
  if (!isSignedIn()) {
    document.title = "Sign in · Reshelf";
    fill(main, signedOut(refused)).ariaBusy = null;
    return;
  }
  const route = currentRoute();
  const view = VIEWS.find(({ name }) => name === route.view) ?? VIEWS[0];
  document.title = `${view.title} · Reshelf`;
  main.ariaBusy = "true";
  if (view.name !== drawn) drawNav(view.name);
  const children = await view
    .draw(route, signal)
    .catch((error) => [heading(view.title, null), failure(error)]);
  if (signal.aborted) return;
  const focusedId = document.activeElement?.id;
  fill(main, ...children).ariaBusy = null;
  if (drawn) (document.getElementById(focusedId ?? "") ?? main).focus({ preventScroll: true });
  if (view.name !== drawn) scrollTo(0, 0);
  drawn = view.name;
}

addEventListener("popstate", draw);
addEventListener("storage", refresh); // signed in or out, perhaps in another tab
watchDrops((files) => {
  if (!isSignedIn()) return;
  const inHistory = currentRoute().view === "history";
  const own = inHistory ? undefined : importerIn(main);
  if (!inHistory && !own) go("history");
  importExports(files, own);
});
await draw();
watchPairings(pairings);

// Starts the service with the browser, and reloads the extension after an upgrade.

import { readServiceFile } from "./api.js";
import { lastAnswer, stayConnected } from "./host.js";
import { getStored, setStored } from "./private-storage.js";
import { REVISION } from "./revision.js";

/** A service that starts rewrites the extension's folder if it is out of date. */
async function reloadIfOutdated() {
  const { revision } = await readServiceFile();
  // Once for each change, in case a browser keeps the old code even so.
  const change = `${REVISION} ${revision}`;
  if (!REVISION || revision === REVISION || change === (await getStored("reloaded"))) return;
  await setStored("reloaded", change);
  chrome.runtime.reload();
}

export function followService() {
  // The browser wakes the worker at its start only if something listens for that.
  chrome.runtime.onStartup.addListener(stayConnected);
  // One of our pages may be the first to reach the host, as when setup is run late.
  chrome.storage.session.onChanged.addListener(async ({ host }) => {
    if (!host || !(await lastAnswer())) return;
    stayConnected();
    reloadIfOutdated();
  });
  stayConnected();
  reloadIfOutdated();
}

import { codeOf, messageOf } from "../shared/errors.js";
import * as actions from "./actions.js";
import * as catalogues from "./catalogues.js";
import * as feeds from "./feeds.js";
import { followService } from "./lifecycle.js";
import { LOADER, refreshTabs } from "./permissions.js";
import * as scrapers from "./scrapers.js";
import { verifySender } from "./sender.js";
import * as shelves from "./shelves.js";
import * as site from "./site.js";
import { deleteTabValues } from "./tab-storage.js";

/** Every request that a content script can make. */
const REQUESTS = { ...site, ...shelves, ...feeds, ...actions, ...catalogues, ...scrapers };

/** @typedef {typeof REQUESTS} Requests */

/**
 * @param {{type: keyof Requests, details: never}} message
 * @param {chrome.runtime.MessageSender} sender
 */
async function answer({ type, details }, sender) {
  try {
    if (!Object.hasOwn(REQUESTS, type)) throw new Error(`There is no request "${type}".`);
    return { value: await REQUESTS[type](await verifySender(sender), details) };
  } catch (error) {
    return { code: codeOf(error), message: messageOf(error) };
  }
}

/** Runs the content script on exactly the sites that are switched on. */
function followPermissions() {
  return navigator.locks.request("scripts", async () => {
    const { origins = [] } = await chrome.permissions.getAll();
    const declared = chrome.runtime.getManifest().host_permissions;
    const matches = origins.filter((origin) => !declared.includes(origin));
    await chrome.scripting.unregisterContentScripts();
    if (matches.length) {
      await chrome.scripting.registerContentScripts([
        { id: "sites", matches, js: [LOADER], runAt: "document_start" },
      ]);
    }
    await refreshTabs();
  });
}

chrome.runtime.onMessage.addListener((message, sender, reply) => {
  answer(message, sender).then(reply);
  return true;
});
chrome.runtime.onInstalled.addListener(({ reason }) => {
  followPermissions();
  if (reason === "install") chrome.tabs.create({ url: "/pages/welcome.html" });
});
chrome.permissions.onAdded.addListener(followPermissions);
chrome.permissions.onRemoved.addListener(followPermissions);
chrome.tabs.onRemoved.addListener((tabId) => deleteTabValues(tabId));
followService();

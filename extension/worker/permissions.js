// A site is switched on while the browser grants Reshelf its hosts.

export const LOADER = "content/loader.js";

/** @param {string} host */
export function isLocal(host) {
  return /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host);
}

/** @param {string[]} hosts */
export function accessTo(hosts) {
  const pattern = (/** @type {string} */ host) =>
    `${isLocal(host) ? "http" : "*"}://${host.replace(/:\d+$/, "")}/*`;
  return { origins: [...new Set(hosts.map(pattern))] };
}

/**
 * Removes the permissions for these hosts, including wildcards that cover them.
 * @param {string[]} hosts
 */
export async function switchOff(hosts) {
  const { origins: granted = [] } = await chrome.permissions.getAll();
  const names = hosts.filter((host) => !isLocal(host)).map((host) => host.replace(/:\d+$/, ""));
  const origins = granted.filter((pattern) => {
    const named = pattern.split("/")[2] ?? "";
    const domain = named.startsWith("*.") && named.slice(1);
    return names.some((name) => name === named || (domain && `.${name}`.endsWith(domain)));
  });
  return chrome.permissions.remove({ origins });
}

/** @param {string} host */
export function isSwitchedOn(host) {
  return chrome.permissions.contains(accessTo([host]));
}

/**
 * A message to a tab's content script; the answer is undefined if it has none.
 * @param {number} tabId
 * @param {"refresh" | "status" | "html"} type
 */
export function messageTab(tabId, type) {
  return chrome.tabs.sendMessage(tabId, { type }, { frameId: 0 }).catch(() => undefined);
}

/** Starts Reshelf in the open tabs of sites that are on, and refreshes those where it runs. */
export async function refreshTabs() {
  for (const { id: tabId } of await chrome.tabs.query({})) {
    if (tabId === undefined) continue;
    messageTab(tabId, "refresh").then(async (answered) => {
      // The browser refuses this for a site that is off.
      const script = { target: { tabId }, files: [`/${LOADER}`] };
      if (!answered) await chrome.scripting.executeScript(script).catch(() => undefined);
    });
  }
}

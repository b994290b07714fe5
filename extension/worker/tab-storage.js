// Per-tab state that survives the worker being suspended. It is held in memory only, cannot be
// read by content scripts, and is deleted when the tab closes.

/**
 * @param {number} tabId
 * @param {string} name
 * @returns {Promise<any>}
 */
export async function getTabValue(tabId, name) {
  const key = `${tabId}/${name}`;
  return (await chrome.storage.session.get(key))[key];
}

/**
 * @param {number} tabId
 * @param {string} name
 * @param {unknown} value
 */
export function setTabValue(tabId, name, value) {
  return chrome.storage.session.set({ [`${tabId}/${name}`]: value });
}

/**
 * @param {number} tabId
 * @param {string} prefix of the names to forget
 */
export async function deleteTabValues(tabId, prefix = "") {
  const keys = await chrome.storage.session.getKeys();
  await chrome.storage.session.remove(keys.filter((key) => key.startsWith(`${tabId}/${prefix}`)));
}

// What the worker must know of a tab even after it has slept. It is kept in memory only, out of
// content scripts' reach, and goes with the tab.

/**
 * @param {number} tabId
 * @param {string} name
 * @returns {Promise<any>}
 */
export async function recallForTab(tabId, name) {
  const key = `${tabId}/${name}`;
  return (await chrome.storage.session.get(key))[key];
}

/**
 * @param {number} tabId
 * @param {string} name
 * @param {unknown} value
 */
export function keepForTab(tabId, name, value) {
  return chrome.storage.session.set({ [`${tabId}/${name}`]: value });
}

/**
 * @param {number} tabId
 * @param {string} prefix of the names to forget
 */
export async function forgetForTab(tabId, prefix = "") {
  const keys = await chrome.storage.session.getKeys();
  await chrome.storage.session.remove(keys.filter((key) => key.startsWith(`${tabId}/${prefix}`)));
}

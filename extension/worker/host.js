// The native-messaging host, which starts the service and hands over its address and token.
// `reshelf setup` registers it. Without it the extension pairs instead.

import { CodedError } from "../shared/errors.js";

/** @typedef {{address: string, token: string}} Connection */

const HOST_NAME = "reshelf";
const RECONNECT_MS = 500;

/** @type {chrome.runtime.Port | null} While it is open, the service stays. */
let port = null;
/** @type {Promise<Connection | false> | null} */
let asking = null;
/** @type {(reply: Connection | {error: string} | false) => void} */
let deliver = () => {};

function openPort() {
  const opened = chrome.runtime.connectNative(HOST_NAME);
  let answered = false;
  opened.onMessage.addListener((reply) => {
    answered = true;
    deliver(reply);
  });
  opened.onDisconnect.addListener(() => {
    void chrome.runtime.lastError; // unread, Chromium lists a missing host among our errors
    port = null;
    deliver(false);
    // A host leaves after an upgrade, so that the next one runs the new code.
    if (answered) setTimeout(stayConnected, RECONNECT_MS);
  });
  return opened;
}

async function exchange() {
  /** @type {Parameters<typeof deliver>[0]} */
  const reply = await new Promise((resolve) => {
    deliver = resolve;
    (port ??= openPort()).postMessage({});
  });
  if (reply && "error" in reply) {
    await chrome.storage.session.remove("host");
    throw new CodedError("offline", reply.error);
  }
  // Session storage is in memory only, and closed to content scripts.
  await chrome.storage.session.set({ host: reply });
  return reply;
}

/** Has the host start the service if need be. False if there is no host. */
export function askHost() {
  return (asking ??= exchange().finally(() => (asking = null)));
}

/** @returns {Promise<Connection | false | undefined>} the host's last answer, if it was asked */
export async function lastAnswer() {
  const { host } = await chrome.storage.session.get("host");
  return /** @type {Connection | false | undefined} */ (host);
}

export function stayConnected() {
  if (!port) askHost().catch(() => {}); // the next request meets the same error, and shows it
}

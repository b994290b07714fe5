// Pairing: the extension asks, the reader approves in the dashboard, and the token comes here.

import { CodedError, codeOf } from "../shared/errors.js";
import { poll } from "../shared/poll.js";
import { send, serviceAddress } from "../worker/api.js";
import { setStored } from "../worker/private-storage.js";

const POLL_MS = 700;

/** @type {Promise<void> | undefined} */
let asking;

/**
 * A second call, as from a double click, joins the first.
 * @param {(code: string) => void} showCode
 */
export function pair(showCode) {
  return (asking ??= ask(showCode).finally(() => (asking = undefined)));
}

/** @param {(code: string) => void} showCode */
async function ask(showCode) {
  const name = `Reshelf in ${location.protocol === "moz-extension:" ? "Firefox" : "Chromium"}`;
  const { id, code, secret, approve_url: approval } = await send("POST", "/pair", { name });
  showCode(code);
  const own = await chrome.tabs.getCurrent();
  const { pathname, hash } = new URL(approval, await serviceAddress());
  await chrome.tabs.create({ url: (await serviceAddress()) + pathname + hash });
  const read = () =>
    send("POST", `/pair/${id}`, { secret }).catch((error) => {
      if (codeOf(error) !== "not_found") throw error;
      throw new CodedError("denied", "The request was denied, or it expired.");
    });
  for await (const { token } of poll(read, { everyMs: POLL_MS, first: { token: null } })) {
    if (!token) continue;
    await setStored("token", token);
    if (own?.id) await chrome.tabs.update(own.id, { active: true });
    return;
  }
}

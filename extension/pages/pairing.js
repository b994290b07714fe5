// Pairing: the extension asks, the reader approves in the dashboard, and the token comes here.

import { Failure } from "../shared/errors.js";
import { call, serviceAddress } from "../worker/api.js";
import { keep } from "../worker/private-storage.js";
import { pause } from "./components.js";

const POLL_MS = 700;

/** @param {(code: string) => void} showCode */
export async function pair(showCode) {
  const name = `Reshelf in ${location.protocol === "moz-extension:" ? "Firefox" : "Chromium"}`;
  const { id, code, secret, approve_url: approval } = await call("POST", "/pair", { name });
  showCode(code);
  const own = await chrome.tabs.getCurrent();
  const { pathname, hash } = new URL(approval, await serviceAddress());
  await chrome.tabs.create({ url: (await serviceAddress()) + pathname + hash });
  for (;;) {
    await pause(POLL_MS);
    const { token } = await call("POST", `/pair/${id}`, { secret }).catch((error) => {
      if (error.code !== "not_found") throw error;
      throw new Failure("denied", "The request was denied, or it expired.");
    });
    if (!token) continue;
    await keep("token", token);
    if (own?.id) await chrome.tabs.update(own.id, { active: true });
    return;
  }
}

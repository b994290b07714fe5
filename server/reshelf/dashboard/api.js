// The dashboard's connection to the service, and its token.

import { createClient } from "/shared/client.js";
import { CodedError } from "/shared/errors.js";

// In localStorage so that new tabs are signed in too: the extension opens one for pairing.
const TOKEN = "reshelf-token";
const NOT_RUNNING = "Reshelf is not running. Start it with “reshelf serve”, then try again.";

export const { send, get, remove, download } = createClient({
  connection: async () => ({ address: "", token: localStorage.getItem(TOKEN) }),
  networkError: async () => new CodedError("offline", NOT_RUNNING),
  httpError({ status, code, detail }, token) {
    if (status === 401 && token && token === localStorage.getItem(TOKEN)) signOut();
    return new CodedError(code, detail);
  },
});

export function isSignedIn() {
  return TOKEN in localStorage;
}

/** @param {string} code */
export async function signIn(code) {
  localStorage.setItem(TOKEN, (await send("POST", "/signin", { code })).token);
}

function signOut() {
  localStorage.removeItem(TOKEN);
  dispatchEvent(new StorageEvent("storage", { key: TOKEN }));
}

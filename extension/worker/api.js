// The extension's connection to the service. Content scripts never load this: it holds the token.

import { createClient, sitePath } from "../shared/client.js";
import { CodedError, codeOf } from "../shared/errors.js";
import { deleteStored, getStored, setStored } from "./private-storage.js";

/** @import { Site } from "../shared/types.js" */

const TIMEOUT_MS = 20_000; // Firefox drops a reply that takes 30 seconds

const packaged = fetch("/service.json").then((response) => response.json());

/** @returns {Promise<string>} the address that the reader typed, else the one in service.json */
export async function serviceAddress() {
  return (await getStored("address")) ?? (await packaged).address;
}

/** @param {string} typed */
export async function setServiceAddress(typed) {
  const url = URL.parse(typed.includes("://") ? typed : `http://${typed}`);
  if (url?.protocol !== "http:" || !["127.0.0.1", "localhost"].includes(url.hostname)) {
    throw new CodedError(
      "bad_input",
      "Give an address on this machine, like http://127.0.0.1:7374.",
    );
  }
  if (url.origin === (await serviceAddress())) return;
  await deleteStored("token");
  await setStored("address", url.origin);
}

/** The permission that the service needs. Firefox grants nothing for a pattern with a port. */
export async function serviceAccess() {
  return { origins: [`http://${new URL(await serviceAddress()).hostname}/*`] };
}

/** @param {unknown} error */
async function networkError(error) {
  if (!(await chrome.permissions.contains(await serviceAccess()))) {
    return new CodedError("no_access", "The browser has not let Reshelf reach its service.");
  }
  return error instanceof DOMException && error.name === "TimeoutError"
    ? new CodedError("slow", "The Reshelf service did not answer in time.")
    : new CodedError("offline", "The Reshelf service is not running. Start it with: reshelf serve");
}

const unpaired = () =>
  new CodedError("unpaired", "This browser is not paired with the Reshelf service.");

export const { send, get, remove } = createClient({
  timeoutMs: TIMEOUT_MS,
  networkError,
  async connection(path) {
    const needsToken = path.startsWith("/v1/");
    const [address, token] = await Promise.all([
      serviceAddress(),
      needsToken && getStored("token"),
    ]);
    if (needsToken && !token) throw unpaired();
    return { address, token };
  },
  httpError({ status, code, detail, title }) {
    if (status === 401) return unpaired();
    return new CodedError(status === 404 ? "not_found" : code, detail ?? title);
  },
});

/** @param {unknown} error */
export function nullIfNotFound(error) {
  if (codeOf(error) !== "not_found") throw error;
  return null;
}

/**
 * @param {string} host
 * @param {boolean} attributes whether to include the attribute values seen on the site (slower)
 * @returns {Promise<Site | null>}
 */
export function siteAt(host, attributes = false) {
  return get(sitePath(host), { attributes }).catch(nullIfNotFound);
}

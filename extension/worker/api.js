// The extension's connection to the service. Content scripts never load this: it holds the token.

import { createClient, rulesPath, sitePath } from "../shared/client.js";
import { CodedError, codeOf } from "../shared/errors.js";
import { askHost, lastAnswer } from "./host.js";
import { deleteStored, getStored, setStored } from "./private-storage.js";

/** @import { Rules } from "reshelf-api" */
/** @import { Site } from "../shared/types.js" */

const TIMEOUT_MS = 20_000; // Firefox drops a reply that takes 30 seconds
const SERVICE_FILE_MS = 2_000; // the requests of one page load share one reading of it

/** @type {Promise<{address: string, revision?: string}> | undefined} */
let serviceFile;

/** @returns {Promise<{address: string, revision?: string}>} */
export async function readServiceFile() {
  return (await fetch("/service.json", { cache: "no-store" })).json();
}

async function addressInServiceFile() {
  if (!serviceFile) {
    serviceFile = readServiceFile();
    setTimeout(() => (serviceFile = undefined), SERVICE_FILE_MS);
  }
  return (await serviceFile).address;
}

/** @returns {Promise<string | undefined>} */
export function typedAddress() {
  return getStored("address");
}

/** @returns {Promise<string>} the one that the reader typed, else the host's, else service.json's */
export async function serviceAddress() {
  const [typed, fromHost] = await Promise.all([typedAddress(), lastAnswer()]);
  return typed ?? (fromHost ? fromHost.address : addressInServiceFile());
}

/** The service's own pages, such as the dashboard, are left alone. @param {string} origin */
export async function isServiceOrigin(origin) {
  return URL.parse(await serviceAddress())?.origin === origin;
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

/** Undoes `setServiceAddress`. */
export async function resetServiceAddress() {
  await deleteStored("token");
  await deleteStored("address");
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
    : new CodedError(
        "offline",
        "The Reshelf service is not running. Run reshelf setup once, or reshelf serve.",
      );
}

const unpaired = () =>
  new CodedError("unpaired", "This browser is not paired with the Reshelf service.");

/**
 * The host's service if there is a host, unless the reader has typed another's address.
 * @param {string} path
 */
async function connection(path) {
  const [typed, token, answer] = await Promise.all([
    typedAddress(),
    getStored("token"),
    lastAnswer(),
  ]);
  const fromHost = !typed && (answer ?? (await askHost()));
  if (fromHost) return fromHost;
  const needsToken = path.startsWith("/v1/");
  if (needsToken && !token) throw unpaired();
  return { address: typed ?? (await addressInServiceFile()), token: needsToken ? token : null };
}

const client = createClient({
  timeoutMs: TIMEOUT_MS,
  networkError,
  connection,
  httpError({ status, code, detail, title }) {
    if (status === 401) return unpaired();
    return new CodedError(status === 404 ? "not_found" : code, detail ?? title);
  },
});

/**
 * If the service has gone or been replaced, asks the host for it and makes the call once more.
 * @template {unknown[]} Arguments
 * @param {(...given: Arguments) => Promise<any>} call
 * @returns {(...given: Arguments) => Promise<any>}
 */
function reconnecting(call) {
  return async (...given) => {
    const earlier = lastAnswer();
    try {
      return await call(...given);
    } catch (error) {
      const lost = ["offline", "unpaired"].includes(codeOf(error));
      const fresh = lost && !(await typedAddress()) && (await askHost());
      const used = await earlier;
      if (!fresh || (used && used.token === fresh.token)) throw error;
      return call(...given);
    }
  };
}

export const send = reconnecting(client.send);
export const get = reconnecting(client.get);
export const remove = reconnecting(client.remove);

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

/**
 * The site's own rules, with those for all sites and those of packs.
 * @param {string} host
 * @returns {Promise<Rules>}
 */
export function rulesInForce(host) {
  return get(`${rulesPath(host)}/in-force`);
}

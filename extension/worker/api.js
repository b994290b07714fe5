// Calls to the service. Only the worker and the extension's own pages load this.

import { Failure } from "../shared/errors.js";
import { forget, keep, recall } from "./private-storage.js";

const PATIENCE_MS = 20_000; // Firefox drops a reply that takes 30 seconds

const written = fetch("/service.json").then((response) => response.json());

/** @returns {Promise<string>} the address that the reader typed, else the one written out */
export async function serviceAddress() {
  return (await recall("address")) ?? (await written).address;
}

/** @param {string} typed */
export async function moveService(typed) {
  const url = URL.parse(typed.includes("://") ? typed : `http://${typed}`);
  if (url?.protocol !== "http:" || !["127.0.0.1", "localhost"].includes(url.hostname)) {
    throw new Failure("bad_input", "Give an address on this machine, like http://127.0.0.1:7374.");
  }
  if (url.origin === (await serviceAddress())) return;
  await forget("token");
  await keep("address", url.origin);
}

/** The permission that the service needs. Firefox grants nothing for a pattern with a port. */
export async function serviceAccess() {
  return { origins: [`http://${new URL(await serviceAddress()).hostname}/*`] };
}

/** @param {unknown} error */
async function unreachable(error) {
  if (!(await chrome.permissions.contains(await serviceAccess()))) {
    return new Failure("no_access", "The browser has not let Reshelf reach its service.");
  }
  return error instanceof DOMException && error.name === "TimeoutError"
    ? new Failure("slow", "The Reshelf service did not answer in time.")
    : new Failure("offline", "The Reshelf service is not running. Start it with: reshelf serve");
}

/**
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body]
 * @returns {Promise<any>}
 */
export async function call(method, path, body) {
  const guarded = path.startsWith("/v1/");
  const [address, token] = await Promise.all([serviceAddress(), guarded && recall("token")]);
  const unpaired = new Failure("unpaired", "This browser is not paired with the Reshelf service.");
  if (guarded && !token) throw unpaired;
  const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
  if (body) headers.set("Content-Type", "application/json");
  let response, answer;
  try {
    response = await fetch(address + path, {
      method,
      headers,
      body: body ? JSON.stringify(body, wellFormed) : null,
      credentials: "omit",
      cache: "no-store",
      redirect: "error",
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    answer = response.status === 204 ? null : await response.json();
  } catch (error) {
    throw await unreachable(error);
  }
  if (response.status === 401) throw unpaired;
  if (response.ok) return answer;
  const code = response.status === 404 ? "not_found" : answer.code;
  throw new Failure(code, answer.detail ?? answer.title);
}

/**
 * Sites cut text in the middle of an emoji, and half of one is not valid Unicode.
 * @param {string} _key
 * @param {unknown} value
 */
function wellFormed(_key, value) {
  return typeof value === "string" ? value.toWellFormed() : value;
}

/**
 * @param {string} path
 * @param {Record<string, string>} query
 */
export function withQuery(path, query) {
  return `${path}?${new URLSearchParams(query)}`;
}

/**
 * The answer to a GET, or null if there is no such thing.
 * @param {string} path
 */
export async function lookUp(path) {
  try {
    return await call("GET", path);
  } catch (error) {
    if (error instanceof Failure && error.code === "not_found") return null;
    throw error;
  }
}

/**
 * @param {string} host
 * @param {boolean} attributes whether to wait for the values seen on the site
 * @returns {Promise<import("../shared/types.js").Site | null>}
 */
export function siteAt(host, attributes = false) {
  return lookUp(
    withQuery(`/v1/sites/${encodeURIComponent(host)}`, { attributes: String(attributes) }),
  );
}

/** @param {string} site */
export function rulesPath(site) {
  return `/v1/rules/${encodeURIComponent(site)}`;
}

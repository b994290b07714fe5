// Calls to the service, and the dashboard's own token.

// Kept where a new tab finds it: the extension opens one to ask for approval.
const TOKEN = "reshelf-token";
const NOT_RUNNING = "Reshelf is not running. Start it with “reshelf serve”, then try again.";

/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */

/** A refusal by the service, with its RFC 9457 problem's code. */
class Problem extends Error {
  /** @param {{detail: string, code: string}} problem */
  constructor({ detail, code }) {
    super(detail);
    this.code = code;
  }
}

/**
 * @param {unknown} error
 * @param {string} code
 */
export function isProblem(error, code) {
  return error instanceof Problem && error.code === code;
}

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

/**
 * The path with the query's values that are set.
 * @param {string} path
 * @param {Query} query
 */
export function withQuery(path, query) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  const text = new URLSearchParams(given.map(([key, value]) => [key, String(value)]));
  return given.length ? `${path}?${text}` : path;
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [given] a file, sent as it is; or anything else, as JSON
 */
export async function request(method, path, given) {
  const token = localStorage.getItem(TOKEN);
  const isFile = given instanceof Blob;
  const body = isFile ? given : JSON.stringify(given);
  const headers = {
    Authorization: `Bearer ${token}`,
    "Content-Type": isFile ? "application/octet-stream" : "application/json",
  };
  const response = await fetch(path, { method, headers, body, credentials: "omit" }).catch(() => {
    throw new Error(NOT_RUNNING);
  });
  if (response.ok) return response;
  if (response.status === 401 && token && token === localStorage.getItem(TOKEN)) signOut();
  throw new Problem(await response.json());
}

/**
 * @param {Parameters<typeof request>} call
 * @returns {Promise<any>} the reply's JSON, if any
 */
export async function send(...call) {
  const response = await request(...call);
  return response.status === 204 ? null : response.json();
}

/**
 * @param {string} path
 * @param {Query} [query]
 */
export function get(path, query = {}) {
  return send("GET", withQuery(path, query));
}

/**
 * @param {string} path
 * @param {Query} [query]
 */
export function remove(path, query = {}) {
  return send("DELETE", withQuery(path, query));
}

/**
 * Waits between polls. False if the reader has left the view meanwhile.
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 */
export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  return !signal.aborted;
}

// The REST client. worker/api.js sets it up for the extension, and api.js for the dashboard.

/** @import { Problem } from "reshelf-api" */

/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */

/**
 * Adds a query string to a path, leaving out empty values.
 * @param {string} path
 * @param {Query} query
 */
export function withQuery(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  const text = new URLSearchParams(given.map(([key, value]) => [key, String(value)]));
  return given.length ? `${path}?${text}` : path;
}

/** Stands for a site in `rulesPath`. */
export const ALL_SITES = "*";

/** @param {string} site */
export const sitePath = (site) => `/v1/sites/${encodeURIComponent(site)}`;
/** @param {string} site */
export const rulesPath = (site) => `/v1/rules/${encodeURIComponent(site)}`;
/** @param {string} id */
export const shelfPath = (id) => `/v1/shelves/${encodeURIComponent(id)}`;

/**
 * Sites sometimes cut text in the middle of an emoji, which leaves invalid Unicode.
 * @type {(key: string, value: unknown) => unknown}
 */
const wellFormed = (_key, value) => (typeof value === "string" ? value.toWellFormed() : value);

/** @type {{address: string, token: string | null} | undefined} */
let lastConnection;

/**
 * Sends JSON from a page that is closing, which has no time to look up the service's address.
 * @param {string} method
 * @param {string} path
 * @param {unknown} body
 */
export function sendWhileLeaving(method, path, body) {
  if (!lastConnection) return;
  const { address, token } = lastConnection;
  fetch(address + path, {
    method,
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: JSON.stringify(body, wellFormed),
    credentials: "omit",
    redirect: "error",
    keepalive: true,
  });
}

/**
 * @param {object} options
 * @param {(path: string) => Promise<{address: string, token: string | null}>} options.connection
 * @param {(cause: unknown) => Promise<Error>} options.networkError thrown when no reply comes
 * @param {(problem: Problem, token: string | null) => Error} options.httpError thrown for 4xx or 5xx
 * @param {number} [options.timeoutMs]
 */
export function createClient({ connection, networkError, httpError, timeoutMs }) {
  /**
   * @param {string} method
   * @param {string} path
   * @param {unknown} [body] a file is sent as it is, and anything else as JSON
   * @param {object} [options]
   * @param {"json" | "blob"} [options.format] of a successful reply
   * @param {number} [options.version] the only one that the call may replace
   * @returns {Promise<any>}
   */
  async function send(method, path, body, { format = "json", version } = {}) {
    const { address, token } = await connection(path);
    if (token) lastConnection = { address, token };
    const isFile = body instanceof Blob;
    const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
    if (body) headers.set("Content-Type", isFile ? "application/octet-stream" : "application/json");
    if (version !== undefined) headers.set("If-Match", `"${version}"`);
    let response, reply;
    try {
      response = await fetch(address + path, {
        method,
        headers,
        body: isFile ? body : JSON.stringify(body, wellFormed),
        credentials: "omit",
        cache: "no-store",
        redirect: "error",
        signal: timeoutMs ? AbortSignal.timeout(timeoutMs) : null,
      });
      reply = response.status === 204 ? null : await response[response.ok ? format : "json"]();
    } catch (error) {
      throw await networkError(error);
    }
    if (response.ok) return reply;
    throw httpError({ ...reply, status: response.status }, token);
  }

  /** @type {(path: string, query?: Query) => Promise<any>} */
  const get = (path, query) => send("GET", withQuery(path, query));
  /** @type {(path: string, query?: Query) => Promise<any>} */
  const remove = (path, query) => send("DELETE", withQuery(path, query));
  /** @type {(path: string) => Promise<Blob>} */
  const download = (path) => send("GET", path, undefined, { format: "blob" });
  return { send, get, remove, download };
}

// Calls to the service, and the dashboard's own token.

// Kept where a new tab finds it: the extension opens one to ask for approval.
const TOKEN = "reshelf-token";
const NOT_RUNNING = "Reshelf is not running. Start it with “reshelf serve”, then try again.";

/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */

/** A refusal by the service, with its RFC 9457 problem's code. */
export class Problem extends Error {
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

export function signOut() {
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
 * XMLHttpRequest, because fetch cannot report an upload's progress.
 * @param {string} method
 * @param {string} path
 * @param {object} [body] a file as it is, anything else as JSON
 * @param {(share: number) => void} [progress]
 * @returns {Promise<Blob>}
 */
export async function request(method, path, body, progress) {
  const token = localStorage.getItem(TOKEN);
  const call = new XMLHttpRequest();
  call.open(method, path);
  call.responseType = "blob";
  call.setRequestHeader("Authorization", `Bearer ${token}`);
  const isFile = body instanceof Blob;
  if (body)
    call.setRequestHeader("Content-Type", `application/${isFile ? "octet-stream" : "json"}`);
  if (progress) call.upload.onprogress = ({ loaded, total }) => progress(loaded / total);
  await new Promise((resolve, reject) => {
    call.onload = resolve;
    call.onerror = () => reject(new Problem({ detail: NOT_RUNNING, code: "not_running" }));
    call.send(isFile ? body : JSON.stringify(body));
  });
  if (call.status < 400) return call.response;
  if (call.status === 401 && token && token === localStorage.getItem(TOKEN)) signOut();
  throw new Problem(JSON.parse(await call.response.text()));
}

/**
 * @param {Parameters<typeof request>} call
 * @returns {Promise<any>} the reply's JSON, if any
 */
export async function send(...call) {
  return JSON.parse((await (await request(...call)).text()) || "null");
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

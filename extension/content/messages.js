import { CodedError } from "../shared/errors.js";

/** @import { Requests } from "../worker/main.js" */

/**
 * What loader.js asked while the modules loaded, by the request's type and address.
 * @type {Map<string, Promise<any>>}
 */
export const earlyReplies = new Map();

/**
 * Sends a request to the worker. One-off messages are used because they wake a suspended worker.
 * @template {keyof Requests} Type
 * @param {Type} type
 * @param {Parameters<Requests[Type]>[1]} [details]
 * @returns {Promise<Awaited<ReturnType<Requests[Type]>>>}
 */
export async function askWorker(type, details) {
  const early = details && "url" in details && earlyReplies.get(`${type} ${details.url}`);
  let reply;
  try {
    reply = await (early || chrome.runtime.sendMessage({ type, details }));
  } catch {
    throw new CodedError("cut_off", "The extension did not answer. Reload the page.");
  }
  if ("message" in reply) throw new CodedError(reply.code, reply.message);
  return reply.value;
}

/**
 * Like `askWorker`, but gives undefined on failure.
 * @template {keyof Requests} Type
 * @param {Type} type
 * @param {Parameters<Requests[Type]>[1]} [details]
 */
export function tryWorker(type, details) {
  return askWorker(type, details).catch(() => undefined);
}

import { Failure } from "../shared/errors.js";

/** @import { Requests } from "../worker/main.js" */

/**
 * A request to the worker. Each is a message of its own, which wakes a worker that has slept.
 * @template {keyof Requests} Type
 * @param {Type} type
 * @param {Parameters<Requests[Type]>[1]} [details]
 * @returns {Promise<Awaited<ReturnType<Requests[Type]>>>}
 */
export async function ask(type, details) {
  let reply;
  try {
    reply = await chrome.runtime.sendMessage({ type, details });
  } catch {
    throw new Failure("cut_off", "The extension did not answer. Reload the page.");
  }
  if ("message" in reply) throw new Failure(reply.code, reply.message);
  return reply.value;
}

/**
 * A request whose failure changes nothing for the reader.
 * @template {keyof Requests} Type
 * @param {Type} type
 * @param {Parameters<Requests[Type]>[1]} [details]
 */
export function mention(type, details) {
  return ask(type, details).catch(() => undefined);
}

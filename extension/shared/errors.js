import { sentence } from "./words.js";

/** An error with a code: the one in the service's reply, or one of our own. */
export class CodedError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** @param {unknown} error */
export function codeOf(error) {
  return error instanceof CodedError ? error.code : "failed";
}

/** The error's message, as the reader is shown it. @param {unknown} error */
export function messageOf(error) {
  return sentence(error instanceof Error ? error.message : String(error));
}

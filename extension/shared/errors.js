/** A failure with the service's code for it, or one of the extension's own. */
export class Failure extends Error {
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
  return error instanceof Failure ? error.code : "failed";
}

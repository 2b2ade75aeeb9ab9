/** Python refused a request. The message is written for the user. */
export class RequestError extends Error {
  /** @param {{kind: string, message: string}} error */
  constructor({ kind, message }) {
    super(message);
    this.kind = kind;
  }
}

/** The worker is gone, and with it the request that it was working on. */
export class Halt extends Error {
  /**
   * @param {"stopped" | "stuck" | "memory" | "crashed" | "unstarted"} reason
   * @param {string} message
   */
  constructor(reason, message) {
    super(message);
    this.reason = reason;
  }
}

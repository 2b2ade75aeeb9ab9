/** Python refused a request. The message is written for the user. */
export class RequestError extends Error {
  /** @param {{kind: string, message: string, remedy?: string | null, details?: Record<string, string>}} error */
  constructor({ kind, message, remedy = null, details = {} }) {
    super(message);
    this.kind = kind;
    this.remedy = remedy;
    this.details = details;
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

// What the page and its worker post to each other.

/** @import { Inputs, NamedFile } from "../types.js" */

/**
 * @typedef {object} Call
 * @property {{name: string, args: object, inputs?: Partial<Inputs>}} request
 * @property {NamedFile[]} files
 * @property {boolean} [keepFiles] Reply with copies of the files that were read.
 */

/**
 * @typedef {object} Reply
 * @property {any} [result]
 * @property {{kind: string, message: string, details?: Record<string, string>}} [error]
 * @property {NamedFile[]} [files]
 * @property {number} heap The size of Python's memory, in bytes.
 */

/**
 * @typedef {{type: "ready"}
 *   | {type: "progress", label: string, fraction: number | null}
 *   | {type: "crash", message: string}
 *   | ({type: "reply"} & Reply)} Message
 */

export {};

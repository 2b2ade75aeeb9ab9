import { Signal } from "./signal.js";

/**
 * One inspection tab's share of the workspace: any value that JSON can hold.
 * @typedef {object} TabState
 * @property {() => any} read Undefined until something is written.
 * @property {(value: unknown) => void} write Null or undefined keeps nothing.
 * @property {(listener: () => void) => void} onReplace Another workspace is open: read again.
 */

/** What the inspection tabs keep, each under its own name. */
export class TabStates {
  /** @type {Record<string, unknown>} */
  values = {};
  /** @type {Signal<void>} */
  #replaced = new Signal();
  #replacing = false;
  #onWrite;

  /** @param {() => void} onWrite */
  constructor(onWrite) {
    this.#onWrite = onWrite;
  }

  /**
   * @param {string} name
   * @returns {TabState}
   */
  of(name) {
    return {
      read: () => this.values[name],
      write: (value) => this.#write(name, value ?? undefined),
      onReplace: (listener) => this.#replaced.on(listener),
    };
  }

  /** @param {Record<string, unknown>} values */
  restore(values) {
    this.values = values;
    this.#replacing = true;
    this.#replaced.emit();
    this.#replacing = false;
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  #write(name, value) {
    // A tab that redraws itself for another workspace has not been changed by the user.
    if (this.#replacing || JSON.stringify(value) === JSON.stringify(this.values[name])) return;
    this.values = { ...this.values, [name]: structuredClone(value) };
    this.#onWrite();
  }
}

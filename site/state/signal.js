/**
 * An event whose sender can wait for its listeners.
 * @template Value
 */
export class Signal {
  /** @type {((value: Value) => unknown)[]} */
  #listeners = [];

  /** @param {(value: Value) => unknown} listener */
  on(listener) {
    this.#listeners.push(listener);
  }

  /** @param {Value} value */
  emit(value) {
    return Promise.all(this.#listeners.map((listener) => listener(value)));
  }
}

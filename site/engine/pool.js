// More Python workers beside the page's own, for the parts of a data set.

/** @import { Call } from "./messages.js" */
import { Halt } from "./errors.js";
import { Thread } from "./thread.js";

const MOST_WORKERS = 7;
const SHARE_OF_MEMORY = 1 / 4;
// Only Chromium says how much memory the device has.
const USUAL_GIGABYTES = 4;
// Compiled WebAssembly and the archives of modules, which are not in Python's heap.
const BYTES_BESIDE_THE_HEAP = 100e6;

/**
 * @typedef {object} Task
 * @property {Call} call
 * @property {number} patience Seconds without an answer after which a worker counts as stuck.
 * @property {Blob} [result] Whoever has done the task sets this.
 */

/**
 * How many workers the device has room for, beside the page's own.
 * @param {number} heap That of the page's own worker, which holds the same tokenizers.
 */
export function roomForWorkers(heap) {
  const gigabytes = Reflect.get(navigator, "deviceMemory") ?? USUAL_GIGABYTES;
  const fitting = Math.floor(
    (gigabytes * 2 ** 30 * SHARE_OF_MEMORY) / (heap + BYTES_BESIDE_THE_HEAP),
  );
  return Math.max(Math.min(navigator.hardwareConcurrency - 1, fitting - 1, MOST_WORKERS), 0);
}

/**
 * Its workers take waiting tasks in turn. One that fails leaves the pool and puts its task back, so
 * the owner, who also takes tasks, gets the same result or meets the same error itself.
 */
export class Pool {
  /** @type {Task[]} */
  #waiting = [];
  /** @type {Set<Thread>} */
  #threads = new Set();
  #change = Promise.withResolvers();

  /** How many workers it has, started or not. */
  get size() {
    return this.#threads.size;
  }

  /** @param {Task} preparation What the worker does first. */
  async addWorker(preparation) {
    const thread = new Thread();
    this.#threads.add(thread);
    /** @type {Task | undefined} */
    let task;
    try {
      await thread.ready;
      await perform(thread, preparation);
      while (this.#threads.has(thread)) {
        task = this.take();
        if (task) {
          task.result = await perform(thread, task);
          this.#announce();
        } else await this.changed();
      }
    } catch (error) {
      if (!this.#threads.delete(thread)) return;
      console.warn("A worker has left the pool:", error);
      thread.end(new Halt("stopped", "Stopped."));
      if (task) this.#waiting.unshift(task);
      this.#announce();
    }
  }

  /** @param {Task} task */
  add(task) {
    this.#waiting.push(task);
    this.#announce();
  }

  /** The task that has waited longest, which is then the caller's to do. */
  take() {
    return this.#waiting.shift();
  }

  /** Resolves when a task has come, is done or is put back, or when the pool ends. */
  changed() {
    return this.#change.promise;
  }

  end() {
    for (const thread of this.#threads) thread.end(new Halt("stopped", "Stopped."));
    this.#threads.clear();
    this.#announce();
  }

  #announce() {
    this.#change.resolve(undefined);
    this.#change = Promise.withResolvers();
  }
}

/**
 * @param {Thread} thread
 * @param {Task} task
 */
async function perform(thread, { call, patience }) {
  const { result, error } = await thread.call(call, patience);
  if (error) throw new Error(error.message);
  return result;
}

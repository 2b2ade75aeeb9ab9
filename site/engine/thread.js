/** @import { Inputs, Source } from "../types.js" */
/** @import { Call, Message, Reply } from "./messages.js" */
import { Halt } from "./errors.js";

// Naming the build lets the service worker serve this page's files even after a redeploy.
export const BUILD =
  document.querySelector("meta[name=tokweb-build]")?.getAttribute("content") ?? "";

/** @type {Map<string, string>} */
const loaders = new Map();

/**
 * A worker that posts a `crash` if its script cannot be loaded.
 * @param {URL} script
 */
export function startWorker(script) {
  const address = `${script}?build=${BUILD}`;
  // A worker loaded by URL would escape the page's Content-Security-Policy; a blob inherits it.
  // The import is dynamic because Firefox takes a blob's static import past the service worker.
  const source = `import(${JSON.stringify(address)})
    .catch((error) => postMessage({ type: "crash", message: error.message }));`;
  const loader =
    loaders.get(address) ?? URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  loaders.set(address, loader);
  return new Worker(loader, { type: "module", name: "tokweb" });
}

/** One worker from its start to its end. It takes one call at a time. */
export class Thread {
  /** What Python holds now. @type {{slots: Map<string, Source>, inputs: Partial<Inputs>}} */
  holds = { slots: new Map(), inputs: {} };
  started = false;
  heap = 0;
  /** The whole seconds for which the last call has been silent, or was before its reply. */
  silence = 0;
  /** In seconds. It tells how slow this device is. */
  longestLoad = 0;
  /** @type {(label: string, fraction: number | null) => void} */
  onProgress = () => {};
  #worker = startWorker(new URL("worker.js", import.meta.url));
  /** @type {{resolve: (reply: any) => void, reject: (halt: Halt) => void} | null} */
  #waiting = null;
  /** @type {Halt | null} */
  #halt = null;
  #watchdog = 0;
  #patience = 0;

  constructor() {
    /** @type {Promise<void>} */
    this.ready = new Promise((resolve, reject) => {
      this.#waiting = { resolve, reject };
    });
    // The first request reports a failed start.
    this.ready.catch(() => {});
    this.#worker.addEventListener("message", ({ data }) => this.#receive(data));
    this.#worker.addEventListener("error", ({ message }) => {
      this.#receive({ type: "crash", message: message ?? "Its script could not be loaded." });
    });
  }

  /**
   * @param {Call} call
   * @param {number} patience Seconds without progress after which the worker counts as stuck.
   * @returns {Promise<Reply>}
   */
  call(call, patience) {
    return new Promise((resolve, reject) => {
      if (this.#halt) throw this.#halt;
      this.#waiting = { resolve, reject };
      this.#patience = patience;
      this.#wind();
      this.#worker.postMessage(call);
    });
  }

  /** @param {Halt} halt */
  end(halt) {
    this.#halt = halt;
    this.#worker.terminate();
    this.#settle()?.reject(halt);
  }

  /** @param {Message} message */
  #receive(message) {
    if (this.#halt) return;
    if (message.type === "progress") {
      if (this.started) this.#wind();
      this.onProgress(message.label, message.fraction);
    } else if (message.type === "ready") {
      this.started = true;
      this.#settle()?.resolve(undefined);
    } else if (message.type === "crash") {
      if (this.started) this.end(new Halt("crashed", `Python crashed (${message.message}).`));
      else this.end(new Halt("unstarted", `Python could not start. ${message.message}`));
    } else if (message.error?.kind === "MemoryError") {
      this.end(new Halt("memory", message.error.message));
    } else {
      this.heap = message.heap;
      this.#settle()?.resolve(message);
    }
  }

  #wind() {
    const message = `Python gave no answer in ${Math.round(this.#patience)} seconds and was restarted.`;
    this.silence = 0;
    clearInterval(this.#watchdog);
    // Counting ticks leaves out the time that a laptop sleeps or a tab is frozen.
    this.#watchdog = setInterval(() => {
      if (++this.silence >= this.#patience) this.end(new Halt("stuck", message));
    }, 1000);
  }

  #settle() {
    const waiting = this.#waiting;
    clearInterval(this.#watchdog);
    this.#waiting = null;
    return waiting;
  }
}

/** @import { Engine } from "../engine/engine.js" */
/** @import { Args, DataOptions, DataReport, RequestName, Result } from "../requests.js" */
/** @import { RequestOptions } from "../types.js" */
import { roomForWorkers } from "../engine/pool.js";
import { KeptParts } from "./kept-parts.js";
import { resultsOf } from "./pass.js";

const MILLISECONDS_BETWEEN_DRAWINGS = 500;
// Starting includes a search for a text on which transformers differs.
const SECONDS_TO_BEGIN = 60;

/**
 * What an audit is asked to do.
 * @typedef {object} Order
 * @property {File[]} files
 * @property {[string, string][]} slots Each tokenizer's slot and name.
 * @property {string} means The main tokenizer and the template, in words.
 * @property {DataOptions} options
 * @property {string | null} encoding
 */

/**
 * Asks the page's own worker, and rejects where there is no answer.
 * @typedef {<Name extends RequestName>(name: Name, args: Args<Name>, options?: RequestOptions)
 *   => Promise<Result<Name>>} Ask
 */

/**
 * @typedef {object} Listeners
 * @property {(fields: string[]) => void} onFields The fields that a file turns out to have.
 * @property {(fraction: number) => void} onProgress The share of all the bytes that is done.
 * @property {() => Promise<void>} onRows It is time to draw the rows that have been counted.
 */

/**
 * @typedef {object} Steps
 * @property {() => Promise<unknown>} begin
 * @property {(result: import("./pass.js").Result) => Promise<void>} take Called for each part.
 * @property {(signal: AbortSignal) => Promise<void>} [end]
 * @property {(fields: string[]) => void} [onFields]
 * @property {(file: File) => void} [onEmpty]
 */

/** One reading of the files, and all that is asked about it afterwards. */
export class Audit {
  /** @type {"reading" | "complete" | "stopped" | "failed"} */
  state = "reading";
  /** Why it failed. */
  failure = "";
  /** What was last drawn of it. @type {DataReport | null} */
  report = null;
  /** The names of the files that have no rows. @type {string[]} */
  emptyFiles = [];
  /** Another audit has taken its place in Python. */
  isAbandoned = false;
  #engine;
  /** For the pass that is under way. @type {AbortController | null} */
  #stopper = null;

  /**
   * @param {Engine} engine
   * @param {Order} order
   */
  constructor(engine, order) {
    this.#engine = engine;
    this.order = order;
    this.parts = new KeptParts({ ask: this.ask, order, purpose: "browse" });
  }

  /**
   * An edit of the user's text does not make these requests stale. The page's Stop ends Python only
   * at a second click, as the report would go with it.
   * @type {Ask}
   */
  ask = async (name, args, more) => {
    const options = { keep: true, quiet: true, guest: true, stopGently: () => this.stop() };
    const answer = this.isAbandoned
      ? null
      : await this.#engine.request(name, args, { ...options, ...more });
    if (answer !== null && !this.isAbandoned) return answer;
    throw new Error("Python was stopped. Press Check again to start over.");
  };

  /** End any pass, and any search for a row. False if there is none, or that was asked already. */
  stop() {
    const isNews = this.#stopper?.signal.aborted === false;
    this.#stopper?.abort();
    return this.parts.stop() || isNews;
  }

  /** End without another word to Python, which now serves another audit. */
  abandon() {
    this.isAbandoned = true;
    this.stop();
    this.parts.close();
  }

  /**
   * Go over the files. False if that was stopped.
   * @param {"audit" | "download"} purpose
   * @param {Steps} steps
   */
  async pass(purpose, { begin, take, end, ...listeners }) {
    const stopper = new AbortController();
    this.#stopper = stopper;
    try {
      await begin();
      const reading = { ask: this.ask, order: this.order, purpose, ...listeners };
      const means = { signal: stopper.signal, workers: roomForWorkers(this.#engine.heap) };
      for await (const result of resultsOf(reading, means)) await take(result);
      await end?.(stopper.signal);
      return true;
    } catch (error) {
      if (stopper.signal.aborted) return false;
      throw error;
    } finally {
      this.#stopper = null;
    }
  }

  /** @param {Listeners} listeners */
  async read({ onFields, onProgress, onRows }) {
    const { slots, options } = this.order;
    let [drawn, hasRows] = [performance.now(), false];
    /** @type {Audit["state"]} */
    let state = "failed";
    /** @param {unknown} error */
    const noteFailure = (error) => {
      state = "failed";
      this.failure ||= error instanceof Error ? error.message : String(error);
    };
    await this.pass("audit", {
      begin: () => this.ask("data.begin", { slots, options }, { patience: SECONDS_TO_BEGIN }),
      take: async ({ part, files, fraction }) => {
        await this.ask("data.add", {}, { files });
        hasRows = true;
        this.parts.offer(part);
        onProgress(fraction);
        if (performance.now() - drawn < MILLISECONDS_BETWEEN_DRAWINGS) return;
        await onRows();
        drawn = performance.now();
      },
      onFields,
      onEmpty: (file) => this.emptyFiles.push(file.name),
    }).then((isComplete) => {
      state = isComplete ? "complete" : "stopped";
    }, noteFailure);
    if (hasRows) {
      await this.ask("data.finish", {}, { patience: SECONDS_TO_BEGIN })
        .then(onRows)
        .catch(noteFailure);
    }
    this.state = state;
  }

  /** Whether every row of every file is in the report. */
  get isWhole() {
    return this.state === "complete" && !this.report?.damaged.length;
  }
}

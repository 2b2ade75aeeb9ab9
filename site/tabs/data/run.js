/** @import { Args, DataOpened, DataReport, RequestName, Result } from "../../requests.js" */
/** @import { Context, NamedFile } from "../../types.js" */
import { isParquet, openParquet } from "./parquet.js";

const MILLISECONDS_BETWEEN_DRAWINGS = 500;

/**
 * What a run is asked to do.
 * @typedef {object} Order
 * @property {File[]} files
 * @property {[string, string][]} slots Each tokenizer's slot and name.
 * @property {number | null} maxLength
 * @property {string | null} field
 * @property {string | null} encoding
 * @property {string | null} template The user's chat template; null for each tokenizer's own.
 */

/**
 * @typedef {object} Listeners
 * @property {(fields: string[]) => void} onFields The fields that a file turns out to have.
 * @property {(fraction: number) => void} onProgress The share of all the bytes that has been read.
 * @property {() => Promise<void>} onRows It is time to draw the rows that have been counted.
 */

/** One reading of the files. It feeds them to Python's audit, a short step at a time. */
export class AuditRun {
  /** @type {"reading" | "complete" | "stopped" | "failed"} */
  state = "reading";
  /** Why it failed. */
  failure = "";
  /** What was last drawn of it. @type {DataReport | null} */
  report = null;
  #context;
  #stopping = false;
  #abandoned = false;
  #hasRows = false;

  /**
   * @param {Context} context
   * @param {Order} order
   */
  constructor(context, order) {
    this.#context = context;
    this.order = order;
  }

  /** End after this step, with a report of the rows so far. False if that was asked already. */
  stop() {
    const isNews = !this.#stopping;
    this.#stopping = true;
    return isNews;
  }

  /**
   * For requests about this run. An edit of the text above does not make them stale, and the
   * page's own Stop ends Python only at a second click, as the report would go with it.
   */
  get options() {
    return { keep: true, quiet: true, label: "Checking the data", stopGently: () => this.stop() };
  }

  /** End without another word to Python or the listeners, which now serve another run. */
  abandon() {
    this.#stopping = this.#abandoned = true;
  }

  /** @param {Listeners} listeners */
  async read({ onFields, onProgress, onRows }) {
    let drawn = performance.now();
    /** @type {AuditRun["state"]} */
    let state = "complete";
    try {
      for await (const fraction of this.#steps((names) => this.#abandoned || onFields(names))) {
        if (this.#abandoned) return;
        onProgress(fraction);
        if (this.#hasRows && performance.now() - drawn > MILLISECONDS_BETWEEN_DRAWINGS) {
          await onRows();
          drawn = performance.now();
        }
      }
    } catch (error) {
      state = this.#stopping ? "stopped" : "failed";
      if (state === "failed") this.failure = error instanceof Error ? error.message : String(error);
    }
    if (this.#hasRows && !this.#abandoned) await onRows();
    this.state = state;
  }

  /**
   * Yields the share of all the files' bytes that has been read.
   * @param {Listeners["onFields"]} onFields
   */
  async *#steps(onFields) {
    const { files, slots, maxLength, field, template } = this.order;
    await this.#ask("data.begin", { slots, max_length: maxLength, field, template });
    const total = files.reduce((sum, file) => sum + file.size, 0) || 1;
    let done = 0;
    for (const file of files) {
      const asParquet = await isParquet(file).catch(() => {
        throw new Error(`${file.name} has changed or gone since it was opened. Open it again.`);
      });
      const steps = asParquet
        ? this.#parquetSteps(file, onFields)
        : this.#textSteps(file, onFields);
      for await (const fraction of steps) yield (done + fraction * file.size) / total;
      done += file.size;
    }
  }

  /**
   * @param {File} file
   * @param {Listeners["onFields"]} onFields
   */
  async *#textSteps(file, onFields) {
    const sent = [{ name: file.name, blob: file }];
    const opened = await this.#ask("data.read_file", { encoding: this.order.encoding }, sent);
    onFields(opened.fields);
    yield* this.#stepsThrough(opened, sent);
  }

  /**
   * @param {File} file
   * @param {Listeners["onFields"]} onFields
   */
  async *#parquetSteps(file, onFields) {
    const { names, slices } = await openParquet(file);
    onFields(names);
    const columns = await this.#ask("data.columns", { names });
    for await (const { firstRow, blob, fraction } of slices(columns)) {
      const sent = [{ name: file.name, blob }];
      const opened = await this.#ask("data.read_rows", { first_row: firstRow }, sent);
      for await (const _ of this.#stepsThrough(opened, sent)) yield fraction;
    }
  }

  /**
   * @param {DataOpened} opened
   * @param {NamedFile[]} sent Each step names the file, so the watchdog allows for a huge row.
   */
  async *#stepsThrough({ refusal }, sent) {
    if (refusal) throw new Error(refusal);
    for (let done = false; !done; ) {
      const progress = await this.#ask("data.step", {}, sent);
      this.#hasRows = true;
      done = progress.done;
      yield progress.fraction;
    }
  }

  /**
   * A run that was told to stop ends here, so one that has nothing left to ask is complete.
   * @template {RequestName} Name
   * @param {Name} name
   * @param {Args<Name>} args
   * @param {NamedFile[]} [files]
   * @returns {Promise<Result<Name>>}
   */
  async #ask(name, args, files = []) {
    if (this.#stopping) throw new Error("Stopped.");
    const answer = await this.#context.request(name, args, { ...this.options, files });
    if (answer !== null) return answer;
    this.#hasRows = false;
    throw new Error("Python was stopped. Press Check again to start over.");
  }
}

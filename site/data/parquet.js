// Python has no Parquet reader in the browser, so a worker of its own turns the rows into lines,
// and a prepared file's lines into Parquet.

/** @import { ParquetCall, Slice } from "./parquet-lines.js" */
import { startWorker } from "../engine/thread.js";

/**
 * Rejects if the file can no longer be read.
 * @param {File} file
 */
export async function isParquet(file) {
  const start = await file.slice(0, 5).text();
  return start === "PAR1\x15" || (start !== "" && /\.parquet(\.gz)?$/i.test(file.name));
}

/** One file in a worker, which takes one call at a time. */
export class ParquetFile {
  #worker = startWorker(new URL("parquet-worker.js", import.meta.url));
  #answer = Promise.withResolvers();
  /** The worker answers once unasked, when it listens. */
  #started = this.#answer.promise;

  constructor() {
    this.#worker.addEventListener("message", ({ data }) => {
      if (data.type === "crash") this.#answer.reject(new Error(data.message));
      else this.#answer.resolve(data.result);
    });
    this.#worker.addEventListener("error", ({ message }) => {
      this.#answer.reject(new Error(`The Parquet reader failed. ${message ?? ""}`));
    });
  }

  /**
   * @param {File} file
   * @returns {Promise<string[]>} The names of its columns.
   */
  async open(file) {
    await this.#started;
    return this.#call({ file });
  }

  /**
   * The worker decodes the next slice while the caller has this one.
   * @param {string[]} columns
   * @returns {AsyncGenerator<Slice, void>}
   */
  async *slices(columns) {
    for (let slice = await this.#call({ columns }); slice; ) {
      const next = this.#call({ columns });
      next.catch(() => {});
      yield slice;
      slice = await next;
    }
  }

  /**
   * A prepared file as Parquet. Null if `onProgress` has given false.
   * @param {import("./training-file.js").TrainingFile} file
   * @param {import("./audit.js").Ask} ask
   * @param {(fraction: number) => boolean} onProgress
   * @returns {Promise<Blob | null>}
   */
  async write({ lines: slices, json_columns: jsonColumns, metadata }, ask, onProgress) {
    await this.#started;
    for (const [at, blob] of slices.entries()) {
      if (!onProgress(at / slices.length)) return null;
      const files = [{ name: "lines", blob }];
      const lines = jsonColumns.length > 0 ? await ask("data.for_parquet", {}, { files }) : blob;
      await this.#call({ lines, jsonColumns });
    }
    return this.#call({ metadata });
  }

  close() {
    this.#worker.terminate();
  }

  /**
   * @param {ParquetCall} message
   * @returns {Promise<any>}
   */
  #call(message) {
    this.#answer = Promise.withResolvers();
    this.#worker.postMessage(message);
    return this.#answer.promise;
  }
}

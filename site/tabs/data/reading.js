/** @import { Args, DataOpened, RequestName, Result } from "../../requests.js" */
/** @import { Context, NamedFile } from "../../types.js" */
import { isParquet, openParquet } from "./parquet.js";

/**
 * What a reading is asked to do.
 * @typedef {object} Order
 * @property {File[]} files
 * @property {[string, string][]} slots Each tokenizer's slot and name.
 * @property {number | null} maxLength
 * @property {string | null} field
 * @property {string | null} encoding
 */

/**
 * Feeds the files to Python's audit, and yields after each short step. The caller stops it by
 * asking for no more. It throws what the user should be told.
 * @param {Context} context
 * @param {Order} order
 * @param {(fields: string[]) => void} onFields The fields that a file turns out to have.
 * @returns {AsyncGenerator<number>} The share of all the files' bytes that has been read.
 */
export async function* reading(context, { files, slots, maxLength, field, encoding }, onFields) {
  /**
   * @template {RequestName} Name
   * @param {Name} name
   * @param {Args<Name>} args
   * @param {NamedFile[]} [sent]
   * @returns {Promise<Result<Name>>}
   */
  async function ask(name, args, sent = []) {
    const options = { keep: true, quiet: true, label: "Checking the data", files: sent };
    const answer = await context.request(name, args, options);
    if (answer === null) throw new Error("Python was stopped. Press Check again to start over.");
    return answer;
  }

  /**
   * @param {DataOpened} opened
   * @param {NamedFile[]} sent Each step names the file, so the watchdog allows for a huge row.
   */
  async function* steps({ fields, refusal }, sent) {
    if (fields.length > 0) onFields(fields);
    if (refusal) throw new Error(refusal);
    for (let done = false; !done; ) {
      const progress = await ask("data.step", {}, sent);
      done = progress.done;
      yield progress.fraction;
    }
  }

  /** @param {File} file */
  async function* parquetSteps(file) {
    const { names, slices } = await openParquet(file);
    yield 0;
    onFields(names);
    const columns = await ask("data.columns", { names });
    for await (const { firstRow, blob, fraction } of slices(columns)) {
      // A caller that has stopped meanwhile ends it here, before Python hears of the slice.
      yield fraction;
      const sent = [{ name: file.name, blob }];
      const opened = await ask("data.read_rows", { first_row: firstRow }, sent);
      for await (const _ of steps(opened, sent)) yield fraction;
    }
  }

  /** @param {File} file */
  async function* textSteps(file) {
    const sent = [{ name: file.name, blob: file }];
    const opened = await ask("data.read_file", { encoding }, sent);
    yield 0;
    yield* steps(opened, sent);
  }

  await ask("data.begin", { slots, max_length: maxLength, field });
  const total = files.reduce((sum, file) => sum + file.size, 0) || 1;
  let done = 0;
  for (const file of files) {
    await file
      .slice(0, 1)
      .arrayBuffer()
      .catch(() => {
        throw new Error(`${file.name} has changed or gone since it was opened. Open it again.`);
      });
    yield done / total;
    for await (const fraction of isParquet(file) ? parquetSteps(file) : textSteps(file)) {
      yield (done + fraction * file.size) / total;
    }
    done += file.size;
  }
}

// The files as parts. A part is some rows, as a pickle that only Python opens.

/** @import { Args, DataOpened } from "../requests.js" */
/** @import { Ask, Order } from "./audit.js" */
import { isParquet, ParquetFile } from "./parquet.js";

/**
 * @typedef {object} Reading
 * @property {Ask} ask
 * @property {Order} order
 * @property {Args<"data.next_part">["purpose"]} purpose
 * @property {(fields: string[]) => void} [onFields] The fields that a file turns out to have.
 * @property {(file: File) => void} [onEmpty] A file has no rows.
 */

/** @typedef {{part: Blob, fraction: number}} ReadPart With the share that has been read so far. */

/**
 * The same order always gives the same parts.
 * @param {Reading} reading
 * @returns {AsyncGenerator<ReadPart, void>}
 */
export async function* partsOf(reading) {
  const { files } = reading.order;
  const total = files.reduce((sum, file) => sum + file.size, 0) || 1;
  let done = 0;
  for (const file of files) {
    let isEmpty = true;
    try {
      const parts = (await isParquet(file)) ? ofParquet(reading, file) : ofText(reading, file);
      for await (const { part, fraction } of parts) {
        isEmpty = false;
        yield { part, fraction: (done + fraction * file.size) / total };
      }
    } catch (error) {
      await refuseIfChanged(file);
      throw error;
    }
    if (isEmpty) reading.onEmpty?.(file);
    done += file.size;
  }
}

/**
 * A browser gives no more of a file that has changed, so no two readings see different rows.
 * @param {File} file
 */
async function refuseIfChanged(file) {
  try {
    await file.slice(0, 1).arrayBuffer();
  } catch {
    throw new Error(`${file.name} has changed or gone since it was opened. Open it again.`);
  }
}

/**
 * @param {Reading} reading
 * @param {File} file
 */
async function* ofText(reading, file) {
  const { ask, order, purpose, onFields } = reading;
  const files = [{ name: file.name, blob: file }];
  const opened = await ask("data.read_file", { purpose, encoding: order.encoding }, { files });
  onFields?.(opened.fields);
  for await (const part of through(reading, opened, files)) {
    yield { part, fraction: await ask("data.share_read", { purpose }) };
  }
}

/**
 * @param {Reading} reading
 * @param {File} file
 */
async function* ofParquet(reading, file) {
  const { ask, purpose, onFields } = reading;
  const parquet = new ParquetFile();
  try {
    const names = await parquet.open(file);
    onFields?.(names);
    const columns = await ask("data.columns", { purpose, names });
    for await (const { lines, firstRow, from, to } of parquet.slices(columns)) {
      const files = [{ name: file.name, blob: lines }];
      const opened = await ask(
        "data.read_rows",
        { purpose, names, first_row: firstRow },
        { files },
      );
      let size = 0;
      for await (const part of through(reading, opened, files)) {
        size += part.size;
        yield { part, fraction: from + (to - from) * Math.min(size / lines.size, 1) };
      }
    }
  } finally {
    parquet.close();
  }
}

/**
 * @param {Reading} reading
 * @param {DataOpened} opened
 * @param {{name: string, blob: Blob}[]} files Named each time, so the watchdog allows for a huge row.
 */
async function* through({ ask, purpose }, { refusal }, files) {
  if (refusal) throw new Error(refusal);
  for (;;) {
    const part = await ask("data.next_part", { purpose }, { files });
    if (part.size === 0) return;
    yield part;
  }
}

// Decodes or writes one Parquet file for parquet.js. One row group is in memory at a time.

import { lineWriter, PARSERS, withMapsAsLists } from "./parquet-lines.js";
import { preparedParquet } from "./parquet-output.js";

const CHARACTERS_IN_A_SLICE = 2 ** 21;
// hyparquet decodes a row group in one piece, and a larger one could end the browser's tab.
const LARGEST_ROW_GROUP = 10 ** 9;

const library = await import("../libraries/parquet.js");

/** @param {File} given */
async function open(given) {
  /** @param {Error} error @returns {never} */
  const refuse = (error) => {
    throw new Error(`${given.name} cannot be read as Parquet: ${error.message}`);
  };
  const blob = await unzipped(given).catch(refuse);
  const file = {
    byteLength: blob.size,
    /** @type {(start: number, end?: number) => Promise<ArrayBuffer>} */
    slice: (start, end) => blob.slice(start, end).arrayBuffer(),
  };
  const stored = await library.parquetMetadataAsync(file).catch(refuse);
  const { children } = library.parquetSchema(stored);
  const metadata = { ...stored, schema: withMapsAsLists(stored.schema) };

  /** @param {string[]} columns */
  async function* rowGroups(columns) {
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const sizes = group.columns.map(({ meta_data: column }) => {
        const isRead = column && columns.includes(column.path_in_schema[0] ?? "");
        return isRead ? Number(column.total_uncompressed_size) : 0;
      });
      if (sizes.reduce((sum, size) => sum + size, 0) > LARGEST_ROW_GROUP) {
        const advice = "Save it with a smaller row_group_size, or use `tokweb audit`.";
        throw new Error(`${given.name} has a row group over the page's limit of 1 GB. ${advice}`);
      }
      const rowEnd = rowStart + Number(group.num_rows);
      const how = { compressors: library.compressors, parsers: PARSERS, utf8: false };
      const options = { file, metadata, columns, rowStart, rowEnd, ...how };
      if (rowEnd > rowStart) yield await library.parquetReadObjects(options).catch(refuse);
      rowStart = rowEnd;
    }
  }

  /**
   * @param {string[]} columns
   * @returns {AsyncGenerator<import("./parquet-lines.js").Slice, void>}
   */
  async function* slices(columns) {
    const lineOf = lineWriter(children.filter(({ element }) => columns.includes(element.name)));
    /** @type {string[]} */
    let lines = [];
    let [size, done] = [0, 0];
    function slice() {
      const [before, total, blob] = [done, Number(metadata.num_rows), new Blob(lines)];
      [done, size, lines] = [done + lines.length, 0, []];
      return { lines: blob, firstRow: before + 1, from: before / total, to: done / total };
    }
    for await (const rows of rowGroups(columns)) {
      for (const row of rows) {
        const line = lineOf(row);
        lines.push(line);
        size += line.length;
        if (size >= CHARACTERS_IN_A_SLICE) yield slice();
      }
    }
    if (lines.length > 0) yield slice();
  }
  return { names: children.map(({ element }) => element.name), slices };
}

/** @param {Blob} blob */
async function unzipped(blob) {
  const [first, second] = new Uint8Array(await blob.slice(0, 2).arrayBuffer());
  if (first !== 0x1f || second !== 0x8b) return blob;
  return new Response(blob.stream().pipeThrough(new DecompressionStream("gzip"))).blob();
}

/** @type {Awaited<ReturnType<typeof open>>} */
let opened;
/** @type {ReturnType<typeof opened.slices> | undefined} */
let slices;

const output = preparedParquet(library);

/** @param {import("./parquet-lines.js").ParquetCall} message */
async function answer(message) {
  if ("lines" in message) return output.add(await message.lines.text(), message.jsonColumns);
  if ("metadata" in message) return output.finish(message.metadata);
  if ("file" in message) {
    opened = await open(message.file);
    return opened.names;
  }
  slices ??= opened.slices(message.columns);
  return (await slices.next()).value;
}

self.addEventListener("message", ({ data }) => {
  answer(data).then(
    (result) => self.postMessage({ result }),
    (error) => self.postMessage({ type: "crash", message: error.message }),
  );
});
self.postMessage({});

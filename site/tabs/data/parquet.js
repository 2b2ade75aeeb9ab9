// Python has no Parquet reader in the browser, so hyparquet turns the rows into JSON Lines.

const ROWS_IN_A_SLICE = 2000;
const CHARACTERS_IN_A_SLICE = 2 ** 21;
// hyparquet decodes a row group in one piece, and a larger one could end the browser's tab.
const LARGEST_ROW_GROUP = 10 ** 9;

/**
 * Rejects if the file can no longer be read.
 * @param {File} file
 */
export async function isParquet(file) {
  const start = await file.slice(0, 5).text();
  return start === "PAR1\x15" || /\.parquet(\.gz)?$/i.test(file.name);
}

/**
 * A Parquet file's columns, and its rows a slice at a time. One row group is in memory at once.
 * @param {File} given
 */
export async function openParquet(given) {
  const library = await import("../../libraries/parquet.js");
  const blob = await unzipped(given);
  const file = {
    byteLength: blob.size,
    /** @type {(start: number, end?: number) => Promise<ArrayBuffer>} */
    slice: (start, end) => blob.slice(start, end).arrayBuffer(),
  };
  /** @param {Error} error @returns {never} */
  const refuse = (error) => {
    throw new Error(`${given.name} cannot be read as Parquet: ${error.message}`);
  };
  const metadata = await library.parquetMetadataAsync(file).catch(refuse);

  /** @param {string[]} columns */
  async function* slices(columns) {
    const { compressors } = library;
    let done = 0;
    for (const group of metadata.row_groups) {
      const sizes = group.columns.map(({ meta_data: column }) => {
        const isRead = column && columns.includes(column.path_in_schema[0] ?? "");
        return isRead ? Number(column.total_uncompressed_size) : 0;
      });
      if (sizes.reduce((sum, size) => sum + size, 0) > LARGEST_ROW_GROUP) {
        const advice = "Save it with a smaller row_group_size, or use `tokweb audit`.";
        throw new Error(`${given.name} has a row group over the page's limit of 1 GB. ${advice}`);
      }
      const range = { rowStart: done, rowEnd: done + Number(group.num_rows) };
      const options = { file, metadata, columns, compressors, ...range };
      const rows = await library.parquetReadObjects(options).catch(refuse);
      for (const lines of asLines(rows)) {
        const firstRow = done + 1;
        done += lines.length;
        yield { firstRow, blob: new Blob(lines), fraction: done / Number(metadata.num_rows) };
      }
    }
  }
  const names = library.parquetSchema(metadata).children.map((column) => column.element.name);
  return { names, slices };
}

/** @param {Blob} blob */
async function unzipped(blob) {
  const [first, second] = new Uint8Array(await blob.slice(0, 2).arrayBuffer());
  if (first !== 0x1f || second !== 0x8b) return blob;
  return new Response(blob.stream().pipeThrough(new DecompressionStream("gzip"))).blob();
}

/** @param {object[]} rows */
function* asLines(rows) {
  /** @type {string[]} */
  let lines = [];
  let size = 0;
  for (const row of rows) {
    const line = `${JSON.stringify(row, plain)}\n`;
    lines.push(line);
    size += line.length;
    if (lines.length >= ROWS_IN_A_SLICE || size >= CHARACTERS_IN_A_SLICE) {
      yield lines;
      lines = [];
      size = 0;
    }
  }
  if (lines.length > 0) yield lines;
}

/**
 * JSON has no 64-bit integers and no typed arrays, and it would leave out an undefined field.
 * @param {string} _key
 * @param {unknown} value
 */
function plain(_key, value) {
  if (typeof value === "bigint") return Number(value);
  return ArrayBuffer.isView(value)
    ? Array.from(/** @type {Int32Array} */ (value))
    : (value ?? null);
}

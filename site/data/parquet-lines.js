// A Parquet row as a line for tokweb/page/data/parquet_rows.py. It is written by the file's schema:
// `JSON.stringify` would make 1 of 1.0, round a long integer, and put a key such as "2" first.

/** @import { SchemaElement, SchemaTree } from "hyparquet" */

/**
 * @typedef {object} Slice
 * @property {Blob} lines
 * @property {number} firstRow
 * @property {number} from The share of the file's rows that come before it.
 * @property {number} to The same, with its own rows.
 */

/**
 * To read, the worker is given a file, and then the columns once for each slice. To write, it is
 * given each slice of lines, and then the metadata.
 * @typedef {{file: File} | {columns: string[]} | {lines: Blob, jsonColumns: string[]}
 *   | {metadata: string}} ParquetCall
 */

/** @typedef {(value: any) => string} Writer */

const DECODER = new TextDecoder();

/** Python parses a JSON column itself, so that a broken value costs only its row. */
export const PARSERS = {
  /** @param {Uint8Array} bytes */
  jsonFromBytes: (bytes) => bytes && DECODER.decode(bytes),
};

/**
 * With this schema, hyparquet gives a map as a list of its entries, which keeps their order.
 * @param {SchemaElement[]} schema
 */
export function withMapsAsLists(schema) {
  return schema.map((element) => {
    const { converted_type: type, logical_type: _, ...plain } = element;
    return type === "MAP" ? plain : element;
  });
}

/**
 * @param {SchemaTree[]} columns
 * @returns {Writer}
 */
export function lineWriter(columns) {
  const write = structWriter(columns);
  return (row) => `${write(row)}\n`;
}

/**
 * @param {SchemaTree} node
 * @returns {Writer}
 */
function writerFor(node) {
  const write = singleWriter(node);
  return orNull(node.element.repetition_type === "REPEATED" ? listWriter(write) : write);
}

/**
 * For one value of a node, even if the node is repeated.
 * @param {SchemaTree} node
 * @returns {Writer}
 */
function singleWriter({ element, children }) {
  const [repeated] = children;
  if (!repeated) return leafWriter(element);
  if (element.converted_type === "MAP") return mapWriter(repeated);
  if (element.converted_type !== "LIST") return structWriter(children);
  const [item, ...others] = repeated.children;
  if (others.length === 0) return listWriter(item ? writerFor(item) : singleWriter(repeated));
  // An older layout, whose repeated group is the item itself. hyparquet takes it for a struct.
  const write = writerFor(repeated);
  return (value) => write(value[repeated.element.name]);
}

/**
 * @param {SchemaTree[]} fields
 * @returns {Writer}
 */
function structWriter(fields) {
  const members = fields.map((field) => {
    const { name } = field.element;
    const [key, write] = [JSON.stringify(name), writerFor(field)];
    return (/** @type {any} */ struct) => `${key}:${write(struct[name])}`;
  });
  return (struct) => `{${members.map((member) => member(struct)).join()}}`;
}

/**
 * @param {SchemaTree} entries
 * @returns {Writer}
 */
function mapWriter({ element, children: [key, value] }) {
  if (!key || !value) throw new Error("it has a map without keys or values");
  const write = writerFor(value);
  /** @type {Writer} */
  const member = (entry) => {
    return `${JSON.stringify(String(entry[key.element.name]))}:${write(entry[value.element.name])}`;
  };
  return (map) => `{${map[element.name].map(member).join()}}`;
}

/**
 * @param {Writer} write
 * @returns {Writer}
 */
function listWriter(write) {
  return (items) => `[${Array.from(items, write).join()}]`;
}

/**
 * @param {Writer} write
 * @returns {Writer}
 */
function orNull(write) {
  return (value) => (value === null || value === undefined ? "null" : write(value));
}

/**
 * @param {SchemaElement} element
 * @returns {Writer}
 */
function leafWriter({ type, converted_type: meaning, logical_type: logical }) {
  if (meaning === "JSON") return (source) => typed("json", source);
  if (type === "FLOAT" || type === "DOUBLE" || logical?.type === "FLOAT16") return float;
  return (value) => {
    if (typeof value === "bigint") return String(value);
    if (value instanceof Uint8Array) return typed("bytes", Array.from(value, hexadecimal).join(""));
    if (!(value instanceof Date)) return JSON.stringify(value);
    const time = value.toJSON() ?? "";
    if (meaning === "DATE") return typed("date", time.slice(0, 10));
    const isUniversal = logical?.type === "TIMESTAMP" && logical.isAdjustedToUTC;
    return typed("time", isUniversal ? time : time.slice(0, -1));
  };
}

/**
 * Python reads NaN and Infinity as they are spelled here.
 * @param {number} value
 */
function float(value) {
  const spelled = Object.is(value, -0) ? "-0" : String(value);
  return /^-?\d+$/.test(spelled) ? `${spelled}.0` : spelled;
}

/**
 * @param {string} type
 * @param {string} spelled
 */
function typed(type, spelled) {
  return JSON.stringify({ [`\0${type}`]: spelled });
}

/** @param {number} byte */
function hexadecimal(byte) {
  return byte.toString(16).padStart(2, "0");
}

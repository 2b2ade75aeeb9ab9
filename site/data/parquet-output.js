// A prepared file's JSON Lines as Parquet, with the columns' types that `tokweb prepare` gives them.

/** @import { SchemaElement } from "hyparquet" */

const CHARACTERS_IN_A_ROW_GROUP = 2 ** 22;
const METADATA_KEY = "tokweb";
const ENCODER = new TextEncoder();
/** @type {Record<"integer" | "text" | "json", Omit<SchemaElement, "name">>} */
const TYPES = {
  integer: { type: "INT64" },
  text: { type: "BYTE_ARRAY", converted_type: "UTF8" },
  // Given the converted type too, the writer would turn the text into JSON once more.
  json: { type: "BYTE_ARRAY", logical_type: { type: "JSON" } },
};

/** @param {typeof import("../libraries/parquet.js")} library */
export function preparedParquet({ ByteWriter, ParquetWriter }) {
  const bytes = new ByteWriter();
  /** What has been written. @type {Blob[]} */
  const blobs = [];
  /** @type {InstanceType<typeof ParquetWriter> | undefined} */
  let writer;
  let waiting = "";
  /** Their values come as text. @type {string[]} */
  let jsonColumns = [];

  function writeRowGroup() {
    const rows = waiting
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
    waiting = "";
    if (rows.length === 0) return;
    const names = Object.keys(rows[0]);
    const root = { name: "schema", num_children: names.length };
    const columns = names.flatMap((name) => schemaOf(name, rows[0][name], jsonColumns));
    writer ??= new ParquetWriter({ writer: bytes, schema: [root, ...columns] });
    const columnData = names.map((name) => ({ name, data: rows.map((row) => stored(row[name])) }));
    writer.write({ columnData, rowGroupSize: rows.length });
    moveOut();
  }

  function moveOut() {
    blobs.push(new Blob([bytes.getBuffer()]));
    bytes.index = 0;
  }

  return {
    /**
     * @param {string} lines
     * @param {string[]} asJson
     */
    add(lines, asJson) {
      jsonColumns = asJson;
      waiting += lines;
      if (waiting.length >= CHARACTERS_IN_A_ROW_GROUP) writeRowGroup();
    },

    /** @param {string} metadata */
    finish(metadata) {
      writeRowGroup();
      if (!writer) throw new Error("There are no rows to write.");
      writer.kvMetadata = [{ key: METADATA_KEY, value: metadata }];
      writer.finish();
      moveOut();
      return new Blob(blobs);
    },
  };
}

/**
 * @param {string} name
 * @param {unknown} first The column's value in the first row. Only ids and messages can be `[]`.
 * @param {string[]} jsonColumns
 * @returns {SchemaElement[]}
 */
function schemaOf(name, first, jsonColumns) {
  const isList = Array.isArray(first);
  const isInteger = typeof (isList ? (first[0] ?? 0) : first) === "number";
  const type = jsonColumns.includes(name) ? TYPES.json : TYPES[isInteger ? "integer" : "text"];
  if (!isList) return [{ name, repetition_type: "OPTIONAL", ...type }];
  return [
    { name, repetition_type: "OPTIONAL", converted_type: "LIST", num_children: 1 },
    { name: "list", repetition_type: "REPEATED", num_children: 1 },
    { name: "element", repetition_type: "OPTIONAL", ...type },
  ];
}

/**
 * @param {unknown} value
 * @returns {unknown}
 */
function stored(value) {
  if (Array.isArray(value)) return value.map(stored);
  if (typeof value === "string") return ENCODER.encode(value);
  if (typeof value !== "number") return value;
  if (!Number.isSafeInteger(value)) throw new Error("An id is too large: save it as JSON Lines.");
  return BigInt(value);
}

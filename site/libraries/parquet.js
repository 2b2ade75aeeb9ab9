// What the page uses to read and write Parquet. `tokweb site` puts a bundle in this file's place, or
// without npm a module that throws a message for the user. So load it with `import()`, when needed.
export { parquetMetadataAsync, parquetReadObjects, parquetSchema } from "hyparquet";
export { compressors } from "hyparquet-compressors";
export { ByteWriter, ParquetWriter } from "hyparquet-writer";

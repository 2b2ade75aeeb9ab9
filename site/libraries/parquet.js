// What the page uses to read Parquet. `tokweb site` puts a bundle in this file's place, or without
// npm a module that throws a message for the user. So load it with `import()`, when it is needed.
export { parquetMetadataAsync, parquetReadObjects, parquetSchema } from "hyparquet";
export { compressors } from "hyparquet-compressors";

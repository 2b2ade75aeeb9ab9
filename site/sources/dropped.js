// Files that the user dropped or picked. Nothing here reads more than a file's first bytes.

/** @import { NamedFile, Source } from "../types.js" */

const DEEPEST = 3;
const MOST_FILES = 5000;
const CONFIG = /(tokenizer_config|special_tokens_map)[^/]*\.json$/i;
const TOKENIZER_NAME =
  /\.(json|gguf|model|spm|tiktoken|zip|gz)$|^(vocab|merges)\b|[-_](vocab|merges)\.txt$|tokenizer\.json/i;
const TOKENIZER_START =
  /^\s*\{\s*"(version|added_tokens|model|truncation)"|^IQ== 0\s|^#version: |^\[(PAD|UNK)\]\r?\n/;

/** @type {WeakMap<File, string>} */
const paths = new WeakMap();

/**
 * Every file of a drop, those inside folders too. Call it during the event: the data expires.
 * @param {DataTransfer} transfer
 * @returns {Promise<File[]>}
 */
export async function droppedFiles(transfer) {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry());
  if (!entries.some((entry) => entry?.isDirectory)) return [...transfer.files];
  /** @type {File[]} */
  const files = [];
  for (const entry of entries) if (entry) await collect(entry, 0, files);
  return files;
}

/**
 * @param {FileSystemEntry} entry
 * @param {number} depth
 * @param {File[]} files
 */
async function collect(entry, depth, files) {
  if ((depth > 0 && entry.name.startsWith(".")) || files.length >= MOST_FILES) return;
  if (entry.isFile) {
    const leaf = /** @type {FileSystemFileEntry} */ (entry);
    // A broken link is as good as no file.
    const file = await new Promise((resolve) => leaf.file(resolve, () => resolve(null)));
    if (!file) return;
    paths.set(file, entry.fullPath.slice(1));
    files.push(file);
  } else if (depth < DEEPEST) {
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    for (;;) {
      /** @type {FileSystemEntry[]} */
      const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
      if (some.length === 0) break;
      for (const child of some) await collect(child, depth + 1, files);
    }
  }
}

/** @param {File} file */
function pathOf(file) {
  return paths.get(file) ?? (file.webkitRelativePath || file.name);
}

/**
 * A config that comes by itself belongs to the tokenizer that is open.
 * @param {File[]} picked
 * @param {Source} [current]
 * @returns {Source}
 */
export function filesSource(picked, current) {
  const [first] = picked.map(pathOf);
  if (first === undefined) throw new Error("That folder holds no files.");
  const top = first.slice(0, first.indexOf("/") + 1);
  const folder = picked.every((file) => pathOf(file).startsWith(top)) ? top : "";
  /** @type {NamedFile[]} */
  const files = picked
    .map((file) => ({ name: pathOf(file).slice(folder.length), blob: file }))
    .filter(({ name }) => !/(^|\/)\.[^/]*\//.test(name));
  const main = files.find(({ name }) => !CONFIG.test(name));
  if (!main && !folder && current && current.kind !== "example") return withConfigs(current, files);
  const best = files.find(({ name }) => name === "tokenizer.json") ?? main;
  return { kind: "files", name: folder.slice(0, -1) || (best?.name ?? first), files };
}

/**
 * @param {Source} source
 * @param {NamedFile[]} configs
 * @returns {Source}
 */
function withConfigs(source, configs) {
  const folder = source.files.find(({ name }) => !CONFIG.test(name))?.name.replace(/[^/]*$/, "");
  // Browsers save a second download as "tokenizer_config (1).json".
  const added = configs.map(({ name, blob }) => {
    return { name: `${folder ?? ""}${CONFIG.exec(name)?.[1]?.toLowerCase()}.json`, blob };
  });
  const kept = source.files.filter(({ name }) => !added.some((file) => file.name === name));
  return { ...source, files: [...kept, ...added] };
}

/**
 * The text to encode in a drop: its only file, or one .txt beside nothing but tokenizer files.
 * @param {File[]} files
 */
export async function textAmong(files) {
  const verdicts = await Promise.all(files.map(isText));
  const [text, ...more] = files.filter((_, at) => verdicts[at]);
  if (!text || more.length > 0) return null;
  return files.length === 1 || /\.txt$/i.test(text.name) ? text : null;
}

/** @param {File} file */
async function isText(file) {
  if (paths.has(file) || TOKENIZER_NAME.test(file.name)) return false;
  const head = new Uint8Array(await file.slice(0, 1024).arrayBuffer());
  const start = new TextDecoder(encodingOf(head)).decode(head);
  if (TOKENIZER_START.test(start)) return false;
  if (file.type.startsWith("text/")) return true;
  return start !== "" && !/[^\P{Cc}\t\n\v\f\r]/u.test(start);
}

/**
 * By the byte order mark; without one, by the zero bytes that UTF-16 puts beside ASCII.
 * @param {Uint8Array} head
 */
export function encodingOf(head) {
  if (head[0] === 0xff && head[1] === 0xfe) return "utf-16le";
  if (head[0] === 0xfe && head[1] === 0xff) return "utf-16be";
  const [even = 0, odd = 0] = [0, 1].map(
    (side) => head.filter((byte, at) => byte === 0 && at % 2 === side).length,
  );
  if (Math.abs(even - odd) <= head.length / 8) return "utf-8";
  return odd > even ? "utf-16le" : "utf-16be";
}

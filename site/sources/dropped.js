// Files that the user dropped or picked, as a source. Nothing here reads a file.

/** @import { NamedFile, Source } from "./source.js" */
import { isConfig } from "./source.js";

const DEEPEST = 3;
const MOST_FILES = 5000;
// Browsers save a second download as "tokenizer_config (1).json".
const CONFIG =
  /(tokenizer_config|special_tokens_map)[^/]*(\.json)$|(chat_template)[^/]*(\.jinja)$/i;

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

/** @param {File} file */
export function isInFolder(file) {
  return pathOf(file) !== file.name;
}

/**
 * @param {File[]} picked
 * @returns {Source}
 */
export function filesSource(picked) {
  const [first] = picked.map(pathOf);
  if (first === undefined) throw new Error("That folder holds no files.");
  const top = first.slice(0, first.indexOf("/") + 1);
  const folder = picked.every((file) => pathOf(file).startsWith(top)) ? top : "";
  /** @type {NamedFile[]} */
  const files = picked
    .map((file) => ({ name: pathOf(file).slice(folder.length), blob: file }))
    .filter(({ name }) => !/(^|\/)\.[^/]*\//.test(name));
  const best =
    files.find(({ name }) => name === "tokenizer.json") ??
    files.find(({ name }) => !isConfig(name));
  return { kind: "files", name: folder.slice(0, -1) || (best?.name ?? first), files };
}

/** @param {File[]} files */
export function areLoneConfigs(files) {
  return files.length > 0 && files.every((file) => CONFIG.test(file.name) && !isInFolder(file));
}

/**
 * A source with other config files. That makes it the user's own, even if it was a preset.
 * @param {Source} source
 * @param {File[]} configs
 * @returns {Source}
 */
export function withConfigs({ hash: _, unfetched: __, ...source }, configs) {
  const folder = source.files.find(({ name }) => !isConfig(name))?.name.replace(/[^/]*$/, "") ?? "";
  const added = configs.map((file) => {
    const usualName = CONFIG.exec(file.name)?.slice(1).join("").toLowerCase();
    return { name: folder + usualName, blob: file };
  });
  const kept = source.files.filter(({ name }) => !added.some((file) => file.name === name));
  const name = source.kind === "files" ? source.name : `${source.name} with your config`;
  return { ...source, kind: "files", name, files: [...kept, ...added] };
}

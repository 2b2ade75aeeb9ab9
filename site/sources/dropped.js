// Files that the user dropped or picked: listing them, asking Python what they are, and making a
// tokenizer's source of them.

/** @import { Engine } from "../engine/engine.js" */
/** @import { Identified } from "../types.js" */
/** @import { NamedFile, Source } from "./source.js" */
import { isConfig } from "./source.js";

const DEEPEST = 3;
const MOST_FILES = 5000;
export const FOLDER_LIMITS = `the page’s limit of ${MOST_FILES} files, ${DEEPEST} folders deep`;

/** @typedef {{files: File[], isWhole: boolean}} Dropped Not whole if a folder passed the limits. */

/** @type {WeakMap<File, string>} */
const paths = new WeakMap();

/**
 * Every file of a drop, those inside folders too. Call it during the event: the data expires.
 * @param {DataTransfer} transfer
 * @returns {Promise<Dropped>}
 */
export async function droppedFiles(transfer) {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry());
  if (!entries.some((entry) => entry?.isDirectory)) {
    return { files: [...transfer.files], isWhole: true };
  }
  /** @type {Dropped} */
  const dropped = { files: [], isWhole: true };
  for (const entry of entries) if (entry) await collect(entry, 0, dropped);
  // Browsers list a folder in no fixed order.
  dropped.files.sort((a, b) => pathOf(a).localeCompare(pathOf(b), "en", { numeric: true }));
  return dropped;
}

/**
 * @param {FileSystemEntry} entry
 * @param {number} depth
 * @param {Dropped} dropped
 */
async function collect(entry, depth, dropped) {
  if (depth > 0 && entry.name.startsWith(".")) return;
  if (dropped.files.length >= MOST_FILES || (entry.isDirectory && depth >= DEEPEST)) {
    dropped.isWhole = false;
  } else if (entry.isFile) {
    const leaf = /** @type {FileSystemFileEntry} */ (entry);
    // A broken symbolic link cannot be opened, and is passed over.
    const file = await new Promise((resolve) => leaf.file(resolve, () => resolve(null)));
    if (!file) return;
    paths.set(file, entry.fullPath.slice(1));
    dropped.files.push(file);
  } else {
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    for (;;) {
      /** @type {FileSystemEntry[]} */
      const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
      if (some.length === 0) break;
      for (const child of some) await collect(child, depth + 1, dropped);
    }
  }
}

/** @param {File} file */
export function pathOf(file) {
  return paths.get(file) ?? (file.webkitRelativePath || file.name);
}

/**
 * The options of a request about these files. They go by number, because two files of one drop may
 * have the same name.
 * @param {File[]} files
 */
export function lookingAt(files) {
  const numbered = files.map((blob, at) => ({ name: String(at), blob }));
  return { files: numbered, keep: true, label: "Looking at the files" };
}

/**
 * What each file is. Null if Python was stopped or did not start, which the page says itself.
 * @param {Engine} engine
 * @param {File[]} files
 * @param {boolean} [onData] They were dropped in Data mode.
 * @returns {Promise<Identified[] | null>}
 */
export async function identify(engine, files, onData = false) {
  const args = { paths: files.map(pathOf), on_data: onData };
  const options = { ...lookingAt(files), standalone: true };
  const found = await engine.request("file_kinds.identify", args, options);
  return found?.map((each, at) => ({ ...each, file: /** @type {File} */ (files[at]) })) ?? null;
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

/**
 * A source with other config files. That makes it the user's own, even if it was a preset.
 * @param {Source} source
 * @param {Identified[]} configs
 * @returns {Source}
 */
export function withConfigs({ hash: _, unfetched: __, ...source }, configs) {
  const folder = source.files.find(({ name }) => !isConfig(name))?.name.replace(/[^/]*$/, "") ?? "";
  const added = configs.map(({ config_name, file }) => ({
    name: folder + config_name,
    blob: file,
  }));
  const kept = source.files.filter(({ name }) => !added.some((file) => file.name === name));
  const name = source.kind === "files" ? source.name : `${source.name} with your config`;
  return { ...source, kind: "files", name, files: [...kept, ...added] };
}

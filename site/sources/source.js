// A tokenizer's files, and how the page tells one set of files from another.

/** @typedef {{name: string, blob: Blob}} NamedFile */

/**
 * All that is known of a tokenizer without its files. Workspaces store it whole, so a new field
 * is kept by itself; `SOURCE_FIELDS` in share-link.js lists those that links carry.
 * @typedef {object} Description
 * @property {"example" | "preset" | "hub" | "files"} kind
 * @property {string} name
 * @property {string} [hash] Of the vocabulary files, a hyphen, and of the config files; then, if
 *   there is one, of generation_config.json. A source gets it when it first loads.
 * @property {string} [split] The split rule of a rank file.
 * @property {string[]} [unfetched] Config files that the Hub was too busy to give. Only a
 *   tokenizer that an earlier release stored can lack any.
 */

/** @typedef {Description & {files: NamedFile[]}} Source */

/** @type {Readonly<Description>} */
export const EXAMPLE = { kind: "example", name: "Example" };

const CONFIG =
  /(tokenizer_config|special_tokens_map|added_tokens|chat_template)[^/]*\.json$|(^|\/)config\.json$|\.jinja$/i;
const GENERATION_CONFIG = /(^|\/)generation_config\.json$/i;
const STOCK_NAME = /^(tokenizer|vocab|merges|spiece|sentencepiece|spm)(\.[\w.]+)?$/i;
const HASH_BYTES = 8;
const TAG_LENGTH = 6;

/** The vocabulary hash that each name stands for. @type {Map<string, string>} */
const takenNames = new Map();

/** @param {string} name */
export function isConfig(name) {
  return CONFIG.test(name) || GENERATION_CONFIG.test(name);
}

/**
 * @param {Description & {files?: NamedFile[]}} source
 * @returns {Description}
 */
export function described({ files: _, ...description }) {
  return description;
}

/**
 * The part of the hash that stays the same when only the config files change.
 * @param {Description} source
 */
export function vocabularyHash({ hash }) {
  return hash?.split("-")[0] ?? "";
}

/**
 * The part of the hash that a link carries. No id depends on generation_config.json, and the links
 * of earlier releases left it out.
 * @param {Description} source
 */
export function linkedHash({ hash }) {
  return hash?.split("-").slice(0, 2).join("-");
}

/**
 * Names and order do not count, so a file is recognised however it was saved.
 * @param {NamedFile[]} files
 * @param {string[]} [used] The files that the loader made the tokenizer from. It may have looked
 *   into others of a folder, which say nothing about the tokenizer.
 */
export async function hashOf(files, used = []) {
  const configs = files.filter(({ name }) => CONFIG.test(name));
  const generation = files.filter(({ name }) => GENERATION_CONFIG.test(name));
  const others = files.filter(({ name }) => !isConfig(name));
  const read = others.filter(({ name }) => used.includes(name));
  const groups = [read.length ? read : others, configs, ...(generation.length ? [generation] : [])];
  const hashes = groups.map(async (group) => {
    const each = await Promise.all(group.map(({ blob }) => digest(blob)));
    return digest(new Blob(each.sort()));
  });
  return (await Promise.all(hashes)).join("-");
}

/**
 * Over plain HTTP, browsers offer no digest. A random value then matches no link, but still tells
 * stored files apart.
 * @param {Blob} blob
 */
async function digest(blob) {
  if (!isSecureContext) return randomId();
  const bytes = await crypto.subtle.digest("SHA-256", await blob.arrayBuffer());
  return hexadecimal(new Uint8Array(bytes, 0, HASH_BYTES));
}

export function randomId() {
  return hexadecimal(crypto.getRandomValues(new Uint8Array(HASH_BYTES)));
}

/** @param {Uint8Array} bytes */
function hexadecimal(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * A source that has just loaded, with its hash. The user's files get the start of the hash after
 * their name if that is a stock name, or already stands for another vocabulary.
 * @param {Source} source
 * @param {string[]} used
 * @returns {Promise<Source>}
 */
export async function identified(source, used) {
  if (source.hash) return source;
  const hashed = { ...source, hash: await hashOf(source.files, used) };
  if (source.kind !== "files") return hashed;
  const own = vocabularyHash(hashed);
  if (STOCK_NAME.test(source.name) || (takenNames.get(source.name) ?? own) !== own) {
    return { ...hashed, name: `${source.name} #${own.slice(0, TAG_LENGTH)}` };
  }
  takenNames.set(source.name, own);
  return hashed;
}

/**
 * The name that the file had on disk.
 * @param {Description} source
 */
export function untaggedName({ name }) {
  return name.replace(/ #[\da-f]+$/, "");
}

/** @param {Description[]} sources The only tokenizers whose names are taken from now on. */
export function reserveNames(sources) {
  takenNames.clear();
  for (const source of sources) takenNames.set(source.name, vocabularyHash(source));
}

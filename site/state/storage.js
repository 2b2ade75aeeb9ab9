// What survives a reload. IndexedDB has room for a 34 MB tokenizer, which localStorage has not.

/** @import { Inputs, Source } from "../types.js" */
import { settingsFrom } from "./settings.js";

const VERSION = 1;
const STORE = "state";
const LARGEST_TOKENIZER = 300 * 2 ** 20;
// Two sites may share one origin.
const NAME = `tokweb:${new URL("../", import.meta.url).pathname}`;
const UNFINISHED = `${NAME}:unfinished`;

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/**
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest} act
 * @returns {Promise<any>}
 */
async function transact(mode, act) {
  database ??= new Promise((resolve, reject) => {
    const opening = indexedDB.open(NAME, 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  const transaction = (await database).transaction(STORE, mode, { durability: "relaxed" });
  const request = act(transaction.objectStore(STORE));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/**
 * Null if there is no such record in this format, or no storage at all.
 * @param {string} key
 */
async function read(key) {
  const record = await transact("readonly", (store) => store.get(key)).catch(() => null);
  return record?.version === VERSION ? record : null;
}

/** @returns {Promise<Inputs | null>} */
export async function storedInputs() {
  const record = await read("inputs");
  if (typeof record?.text !== "string") return null;
  const pair = typeof record.pair === "string" ? record.pair : null;
  return { text: record.text, pair, settings: settingsFrom(record.settings ?? {}) };
}

/** @returns {Promise<Source | null>} */
export async function storedTokenizer() {
  const record = await read("tokenizer");
  if (!Array.isArray(record?.files)) return null;
  return { kind: record.kind, name: record.name, files: record.files, split: record.split };
}

/** @param {Inputs} inputs */
export function storeInputs(inputs) {
  return transact("readwrite", (store) => store.put({ version: VERSION, ...inputs }, "inputs"));
}

export function dropInputs() {
  return transact("readwrite", (store) => store.delete("inputs"));
}

/**
 * The example is the site's own, and is fetched anew. The old record goes first, so that a
 * tokenizer with no room is not replaced on reload by the one before it.
 * @param {Source} source
 */
export async function storeTokenizer(source) {
  await transact("readwrite", (store) => store.delete("tokenizer"));
  if (source.kind === "example") return;
  if (source.files.some((file) => file.blob.size > LARGEST_TOKENIZER)) {
    throw new Error("it is too large");
  }
  await transact("readwrite", (store) => store.put({ version: VERSION, ...source }, "tokenizer"));
}

export async function forget() {
  markUnfinished(false);
  await transact("readwrite", (store) => store.clear());
}

/**
 * Set while work is slow. It is synchronous, so that it outlives a tab that is killed.
 * @param {boolean} unfinished
 */
export function markUnfinished(unfinished) {
  try {
    if (unfinished) localStorage.setItem(UNFINISHED, String(VERSION));
    else localStorage.removeItem(UNFINISHED);
  } catch {
    // Where storage is blocked, nothing comes back on reload anyway.
  }
}

export function wasUnfinished() {
  try {
    return localStorage.getItem(UNFINISHED) !== null;
  } catch {
    return false;
  }
}

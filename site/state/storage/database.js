// Records by key, in IndexedDB. It has room for a 34 MB tokenizer, which localStorage has not.

/** What this site's storage is called. Two sites may share one origin. */
export const SITE_KEY = `tokweb:${new URL("../../", import.meta.url).pathname}`;
const STORE = "state";

/** @type {Promise<IDBDatabase> | null} */
let database = null;

/** @returns {Promise<IDBDatabase>} */
async function open() {
  // Records carry their own version. Raising the database's would wait for every older tab to close.
  const opening = indexedDB.open(SITE_KEY, 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  const opened = await resultOf(opening);
  // The browser closes it when the user clears the site's data.
  opened.onclose = () => {
    database = null;
  };
  return opened;
}

/**
 * @template Result
 * @param {IDBRequest<Result>} request
 * @returns {Promise<Result>}
 */
export function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Undefined if there is no such record, or no storage at all.
 * @param {string} key
 * @returns {Promise<any>}
 */
export async function read(key) {
  try {
    database ??= open();
    return await resultOf((await database).transaction(STORE).objectStore(STORE).get(key));
  } catch {
    return undefined;
  }
}

/**
 * Make all of `change`, or none of it. It may wait for the store's requests, and for nothing else.
 * @param {(store: IDBObjectStore) => unknown} change
 */
export async function write(change) {
  database ??= open();
  const transaction = (await database).transaction(STORE, "readwrite", { durability: "relaxed" });
  const ended = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  try {
    await change(transaction.objectStore(STORE));
  } catch (error) {
    ended.catch(() => {});
    if (!transaction.error) transaction.abort();
    throw error;
  }
  await ended;
}

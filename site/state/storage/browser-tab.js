// Which workspace belongs to this browser tab, and what the tabs of one site tell each other.

import { SITE_KEY } from "./database.js";

/** A frame shares sessionStorage with the page around it. */
export const FRAMED = window.top !== window;
const OWN_ID = `${SITE_KEY}:${FRAMED ? "frame" : "tab"}`;
const UNFINISHED = `${SITE_KEY}:unfinished`;
const LOCK = `${SITE_KEY}:workspace:`;

/** @type {Set<string>} */
const claimed = new Set();

/** Carries the one message "forget". */
export const otherTabs = new BroadcastChannel(SITE_KEY);

/**
 * Where storage is blocked, merely naming `localStorage` throws. Autosave tells the user.
 * @template Result
 * @param {() => Result} use
 */
function unlessBlocked(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

/** The id of this tab's own workspace; null in a new tab. A duplicated tab inherits it. */
export function ownId() {
  return unlessBlocked(() => sessionStorage.getItem(OWN_ID));
}

/** @param {string | null} id Null makes this a new tab again. */
export function setOwnId(id) {
  unlessBlocked(() =>
    id ? sessionStorage.setItem(OWN_ID, id) : sessionStorage.removeItem(OWN_ID),
  );
}

/**
 * Become the one tab that writes this workspace, for as long as the page is open. False if another
 * tab has it, or if the browser cannot tell, as over plain HTTP.
 * @param {string} id
 * @returns {Promise<boolean>}
 */
export async function claim(id) {
  if (claimed.has(id)) return true;
  const granted = new Promise((resolve, reject) => {
    const hold = (/** @type {Lock | null} */ lock) => {
      resolve(lock !== null);
      return lock && new Promise(() => {});
    };
    navigator.locks.request(LOCK + id, { ifAvailable: true }, hold).catch(reject);
  });
  if (await granted.catch(() => false)) claimed.add(id);
  return claimed.has(id);
}

/** The ids of the workspaces that open tabs have claimed. */
export async function claimedIds() {
  const locks = await navigator.locks?.query().catch(() => null);
  const names = (locks?.held ?? []).map(({ name = "" }) => name);
  return names.filter((name) => name.startsWith(LOCK)).map((name) => name.slice(LOCK.length));
}

/**
 * Set while a workspace's work is slow. It is synchronous, so that it outlives a tab that is killed.
 * @param {string | null} id Null is the one workspace of version 1.
 * @param {boolean} unfinished
 */
export function markUnfinished(id, unfinished) {
  const key = unfinishedKey(id);
  unlessBlocked(() => (unfinished ? localStorage.setItem(key, "2") : localStorage.removeItem(key)));
}

/** @param {string | null} id */
export function wasUnfinished(id) {
  return unlessBlocked(() => localStorage.getItem(unfinishedKey(id))) !== null;
}

/**
 * Whether the workspace's work was cut off. While another tab has it open, it is only under way.
 * @param {string} id
 */
export async function wasAbandoned(id) {
  if (!wasUnfinished(id)) return false;
  // Where the browser cannot tell, a reload is what the mark is for, and a new tab is no reload.
  if (!navigator.locks) return ownId() !== null || location.hash !== "";
  return claimed.has(id) || !(await claimedIds()).includes(id);
}

export function forgetUnfinished() {
  for (const key of unlessBlocked(() => Object.keys(localStorage)) ?? []) {
    if (key.startsWith(UNFINISHED)) localStorage.removeItem(key);
  }
}

/** @param {string | null} id */
function unfinishedKey(id) {
  return id === null ? UNFINISHED : `${UNFINISHED}:${id}`;
}

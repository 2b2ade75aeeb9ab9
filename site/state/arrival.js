// Which workspace a browser tab should show, going by its address and by what is stored.

/** @import { Source } from "../sources/source.js" */
/** @import { Place } from "./autosave.js" */
/** @import { TextEntry } from "./storage/catalogue.js" */
/** @import { Workspace } from "./workspace.js" */
import { randomId, reserveNames } from "../sources/source.js";
import { readAddress } from "./address.js";
import * as tab from "./storage/browser-tab.js";
import { catalogue, storedWorkspace } from "./storage/shelf.js";
import { migrate } from "./storage/version-1.js";
import { FIRST_WORKSPACE } from "./workspace.js";

/**
 * @typedef {object} Arrival
 * @property {Workspace} workspace
 * @property {Place} place Where changes to it go.
 * @property {boolean} [linked] It is a link's, changed or not.
 * @property {boolean} [isCutShort] Its link has lost its end.
 * @property {number} [copiedAt] It was copied from another tab's, which last changed at this time.
 * @property {boolean} [unfinished] The last visit ended in the middle of encoding it.
 * @property {Source} [source] Its tokenizer, if that is not in storage.
 */

/**
 * @typedef {object} Stored
 * @property {TextEntry[]} texts
 * @property {TextEntry | undefined} own This tab's own workspace.
 * @property {TextEntry | undefined} latest The user's own workspace that was changed last.
 * @property {Omit<Arrival, "place"> | null} unmigrated Version 1's, if there was no room to move it.
 */

/** @returns {Promise<Stored>} */
export async function readStorage() {
  const unmigrated = await migrate();
  const { texts, tokenizers } = await catalogue();
  reserveNames(tokenizers.map((entry) => entry.description));
  const own = texts.find(({ id }) => id === tab.ownId());
  return { texts, own, latest: texts.find(({ kind }) => kind === "workspace"), unmigrated };
}

/**
 * The stored work that a link is opened beside: this tab's, or else the latest that has a text.
 * @param {Stored} stored
 */
export function workBesideLink({ texts, own, latest }) {
  return own ?? texts.find(({ kind, length }) => kind === "workspace" && length > 0) ?? latest;
}

/**
 * The link in the address, changed or not. Null if there is none; throws if it cannot be opened.
 * @param {Stored} stored
 * @param {boolean} hasOwnWork This tab has work of the user's, which storage may have refused.
 * @returns {Promise<Arrival | null>}
 */
export async function linkArrival({ texts, latest, unmigrated }, hasOwnWork) {
  const { link, copy } = readAddress();
  if (link) {
    // For someone with no work of their own, a link that they change becomes it.
    const beside = tab.FRAMED || latest || unmigrated || hasOwnWork;
    return { ...link, place: await newPlace(beside ? "copy" : "workspace"), linked: true };
  }
  if (!copy) return null;
  const entry = texts.find(({ id }) => id === copy);
  if (entry) return { ...(await resume(entry, "copy")), linked: true };
  throw new Error(
    "This address names work that is not stored in this browser. To pass work on, use Share link.",
  );
}

/**
 * This tab's own workspace. A new tab gets a copy of the latest.
 * @param {Stored} stored
 * @param {boolean} fromLink The tab is on its way back from a link.
 * @returns {Promise<Arrival>}
 */
export async function ownArrival(stored, fromLink) {
  const { own, unmigrated } = stored;
  if (own) return resume(own, "workspace");
  if (unmigrated) return { ...unmigrated, place: await newPlace("workspace") };
  // A tab that has an id but no record was never changed, and stays that way.
  const original = fromLink ? workBesideLink(stored) : tab.ownId() === null && stored.latest;
  return original ? copyOf(original, "workspace") : firstArrival();
}

/** @returns {Promise<Arrival>} */
export async function firstArrival() {
  return { workspace: FIRST_WORKSPACE, place: await newPlace("workspace") };
}

/**
 * Go on with a stored workspace, or with a copy of it if another tab has it open.
 * @param {TextEntry} entry
 * @param {Place["kind"]} kind
 * @returns {Promise<Arrival>}
 */
async function resume(entry, kind) {
  const { id } = entry;
  return (await tab.claim(id)) ? { ...(await read(id)), place: { kind, id } } : copyOf(entry, kind);
}

/**
 * @param {TextEntry} entry
 * @param {Place["kind"]} kind
 * @returns {Promise<Arrival>}
 */
async function copyOf({ id, at }, kind) {
  return { ...(await read(id)), place: await newPlace(kind), copiedAt: at };
}

/** @param {string} id */
async function read(id) {
  const workspace = (await storedWorkspace(id)) ?? FIRST_WORKSPACE;
  return { workspace, unfinished: await tab.wasAbandoned(id) };
}

/**
 * @param {Place["kind"]} kind
 * @returns {Promise<Place>}
 */
async function newPlace(kind) {
  const id = randomId();
  await tab.claim(id);
  return { kind, id };
}

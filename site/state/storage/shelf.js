// What the browser keeps. All tabs share it.
//
//   catalogue    {version, entries}: one entry for each record below, newest first
//   record:ID    {version, inputs, tokenizer, slots, tabs}: a workspace; a text has only `inputs`
//   record:HASH  {version, files}: a tokenizer's files, once however many workspaces use them
//   quick-copy   {identity, info, blob}: one large tokenizer, as one build of the site loaded it
//
// Workspaces and texts are at version 3, of which version 2 lacks only inputs that may be blank.
// The rest is at version 2. A tab that is still open on an older release would take a catalogue of
// another version for an empty one, and write over it.

/** @import { Description, NamedFile, Source } from "../../sources/source.js" */
/** @import { Inputs, QuickCopy, Settings } from "../../types.js" */
/** @import { Workspace } from "../workspace.js" */
/** @import { Entry, TextEntry, TokenizerEntry } from "./catalogue.js" */
import { described } from "../../sources/source.js";
import { workspaceFrom } from "../workspace.js";
import { claimedIds, forgetUnfinished, markUnfinished } from "./browser-tab.js";
import { textFacts, withinBound } from "./catalogue.js";
import { read, resultOf, write } from "./database.js";

const VERSION = 2;
const WORKSPACE_VERSION = 3;
const READABLE_WORKSPACES = [2, WORKSPACE_VERSION];
const CATALOGUE = "catalogue";
const QUICK_COPY = "quick-copy";
export const LARGEST_FILE = 300 * 2 ** 20;

/** Something to store: its line in the catalogue, and its record. @typedef {{entry: Entry, record: object}} Item */

/** @param {string} id */
const recordKey = (id) => `record:${id}`;

/**
 * @param {any} catalogue
 * @returns {Entry[]}
 */
function entriesOf(catalogue) {
  return catalogue?.version === VERSION ? catalogue.entries : [];
}

/** Newest first. */
export async function catalogue() {
  const entries = entriesOf(await read(CATALOGUE));
  return {
    texts: entries.filter((entry) => "uses" in entry),
    tokenizers: entries.filter((entry) => "description" in entry),
  };
}

/**
 * @param {string} id
 * @returns {Promise<Workspace | null>}
 */
export async function storedWorkspace(id) {
  const record = await read(recordKey(id));
  return READABLE_WORKSPACES.includes(record?.version) ? workspaceFrom(record) : null;
}

/**
 * The files are read into memory, which can happen while Python starts, and which keeps them
 * readable whatever another tab does to the storage.
 * @param {Description} description
 * @returns {Promise<Source>}
 */
export async function storedSource(description) {
  const record = await read(recordKey(description.hash ?? ""));
  if (record?.version !== VERSION) {
    throw new Error(`${description.name} is not stored in this browser. Open it again.`);
  }
  const files = record.files.map(async (/** @type {NamedFile} */ { name, blob }) => {
    return { name, blob: new Blob([await blob.arrayBuffer()]) };
  });
  return { ...description, files: await Promise.all(files) };
}

/**
 * @param {Pick<TextEntry, "kind" | "id" | "at">} place
 * @param {Workspace} workspace
 * @returns {Item}
 */
export function workspaceItem(place, workspace) {
  const tokenizers = [workspace.tokenizer, ...workspace.slots.map(([, each]) => each)];
  const uses = tokenizers.flatMap(({ hash }) => hash ?? []);
  return { entry: { ...place, ...textFacts(workspace.inputs), uses }, record: workspace };
}

/**
 * @param {Inputs} inputs
 * @returns {Item}
 */
export function textItem(inputs) {
  const facts = textFacts(inputs);
  const id = `text:${facts.digest}`;
  return { entry: { kind: "text", id, at: Date.now(), ...facts, uses: [] }, record: { inputs } };
}

/**
 * @param {Source} source
 * @param {Settings} [settings]
 * @returns {Item}
 */
export function tokenizerItem(source, settings) {
  /** @type {TokenizerEntry} */
  const entry = {
    kind: source.kind === "preset" ? "preset" : "tokenizer",
    id: source.hash ?? "",
    at: Date.now(),
    description: described(source),
    fileNames: source.files.map(({ name }) => name),
    ...(settings && { settings }),
  };
  return { entry, record: { files: source.files } };
}

/**
 * Store all of `items` or none, and let go of what is then past the bound.
 * @param {Item[]} items
 * @param {string[]} [obsolete] Keys to delete in the same step.
 */
export async function store(items, obsolete = []) {
  const open = await claimedIds();
  await write(async (records) => {
    const before = entriesOf(await resultOf(records.get(CATALOGUE)));
    const entries = new Map(before.map((entry) => [entry.id, entry]));
    for (const { entry, record } of items) {
      const known = entries.get(entry.id);
      // Files are stored under their hash, so those that are there need no second writing.
      const version = "uses" in entry ? WORKSPACE_VERSION : VERSION;
      if (!known || "uses" in entry) records.put({ version, ...record }, recordKey(entry.id));
      entries.set(entry.id, { ...known, ...entry });
    }
    const all = [...entries.values()].sort((one, other) => other.at - one.at);
    const kept = withinBound(all, open);
    for (const { id } of all.filter((entry) => !kept.includes(entry))) {
      records.delete(recordKey(id));
      markUnfinished(id, false);
    }
    for (const key of obsolete) records.delete(key);
    records.put({ version: VERSION, entries: kept }, CATALOGUE);
  });
}

/** @param {string} hash A tokenizer's. */
export async function isStored(hash) {
  return (await catalogue()).tokenizers.some(({ id }) => id === hash);
}

/** @returns {Promise<QuickCopy | undefined>} */
export function storedQuickCopy() {
  return read(QUICK_COPY);
}

/**
 * Nothing is written if the tokenizer has been forgotten meanwhile.
 * @param {string} hash
 * @param {QuickCopy} copy
 */
export function storeQuickCopy(hash, copy) {
  return write(async (records) => {
    if (await resultOf(records.getKey(recordKey(hash)))) records.put(copy, QUICK_COPY);
  });
}

/** Remove every record, of any version. */
export async function forget() {
  forgetUnfinished();
  await write((records) => records.clear()).catch(async (error) => {
    // Where storage is blocked, there is nothing in it to remove.
    if (await read(CATALOGUE)) throw error;
  });
}

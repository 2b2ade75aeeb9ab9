// The list of what is stored, small enough to read whole, and the bound on it.

/** @import { Description } from "../../sources/source.js" */
/** @import { Inputs, Settings } from "../../types.js" */
import { ownText } from "../inputs.js";

/**
 * How many of each kind are kept, besides those that open tabs use. Each kind has its own bound, so
 * that following links or trying presets never pushes out the user's own work.
 */
export const KEPT_OF_EACH = 10;
const PREVIEW_LENGTH = 120;

/**
 * A browser tab's own workspace, a link that was changed, or a text that was replaced.
 * @typedef {object} TextEntry
 * @property {"workspace" | "copy" | "text"} kind
 * @property {string} id
 * @property {number} at When it was last changed.
 * @property {string} preview Empty if it holds no text of the user's.
 * @property {number} length
 * @property {string} digest The same for equal texts.
 * @property {string[]} uses The ids of its tokenizers.
 */

/**
 * @typedef {object} TokenizerEntry
 * @property {"tokenizer" | "preset"} kind
 * @property {string} id The hash of its files.
 * @property {number} at When it was last used.
 * @property {Description} description
 * @property {string[]} fileNames
 * @property {Settings} [settings] Those that it was last used with.
 */

/** @typedef {TextEntry | TokenizerEntry} Entry */

/**
 * What the catalogue says about a text.
 * @param {Inputs} inputs
 */
export function textFacts(inputs) {
  const text = ownText(inputs);
  // This is FNV-1a. SHA-256 is asynchronous, and a save must begin before the tab can close.
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  const preview = text.slice(0, PREVIEW_LENGTH).toWellFormed();
  return { preview, length: text.length, digest: `${text.length}:${hash}` };
}

/**
 * The entries that stay within the bound.
 * @param {Entry[]} entries Newest first.
 * @param {string[]} open The ids of the workspaces that tabs have open.
 */
export function withinBound(entries, open) {
  const texts = entries.filter((entry) => "uses" in entry);
  const closed = texts.filter(({ id }) => !open.includes(id));
  // Each new tab leaves a copy of the latest workspace, so repeats go before anything else does.
  const contents = closed.map(({ kind, digest, uses }) => [kind, digest, ...uses].join());
  const firsts = closed.filter((_, at) => contents.indexOf(contents[at] ?? "") === at);
  const keptTexts = firstOfEachKind([...new Set([...firsts, ...closed])]);
  const kept = new Set([...open, ...keptTexts.map(({ id }) => id)]);

  const used = texts.filter(({ id }) => kept.has(id)).flatMap(({ uses }) => uses);
  const newest = firstOfEachKind(entries.filter((entry) => "description" in entry));
  for (const id of [...used, ...newest.map(({ id }) => id)]) kept.add(id);
  return entries.filter(({ id }) => kept.has(id));
}

/** @param {Entry[]} entries */
function firstOfEachKind(entries) {
  /** @param {Entry} entry */
  const rank = (entry) => entries.filter(({ kind }) => kind === entry.kind).indexOf(entry);
  return entries.filter((entry) => rank(entry) < KEPT_OF_EACH);
}
